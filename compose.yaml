services:
  bondkeeper:
    build: .
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in .env}
      HTTPS_PROXY: ${HTTPS_PROXY:-}
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
