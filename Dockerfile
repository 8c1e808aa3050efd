FROM python:3.14-slim
COPY pyproject.toml README.md LICENSE NOTICE.md /src/
COPY bot /src/bot
COPY cogs /src/cogs
COPY data /src/data
COPY rules /src/rules
RUN pip install --no-cache-dir /src && useradd --create-home bondkeeper && install -d -o bondkeeper -m 700 /data
USER bondkeeper
ENV DATABASE_PATH=/data/bondkeeper.db
VOLUME /data
ENTRYPOINT ["bondkeeper"]
