"""The host's settings: from the environment, then .env in this folder, then the file that the first run saves."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from urllib.request import proxy_bypass

import platformdirs
from discord.http import Route
from dotenv import dotenv_values
from dotenv.parser import parse_stream
from yarl import URL

from bot.host.errors import HostError

TOKEN, DATABASE, PROXY = "DISCORD_TOKEN", "DATABASE_PATH", "HTTPS_PROXY"
ENCODING = "utf-8-sig"  # Windows' editors may begin a file with a byte order mark.

_FOLDERS = platformdirs.PlatformDirs("bondkeeper", appauthor=False)


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    token_file: Path | None  # Where the token is, or would be saved. None is the environment.
    database: Path
    proxy: str | None = field(default=None, repr=False)  # It may hold a password.


def read_settings() -> Settings:
    saved = _FOLDERS.user_config_path / ".env"
    environment = {PROXY: os.environ.get(PROXY.lower(), "")} | dict(os.environ)  # Both spellings are usual.
    sources = {None: environment} | {file: _read(file) for file in (Path.cwd() / ".env", saved)}

    def find(name: str) -> tuple[str, Path | None]:
        given = ((values.get(name, "").strip(), file) for file, values in sources.items())
        return next(((value, file) for value, file in given if value), ("", saved))

    token, token_file = find(TOKEN)
    return Settings(bare_token(token), token_file, _database(*find(DATABASE)), _proxy(*find(PROXY)))


def bare_token(pasted: str) -> str:
    """A token without what is often pasted with it."""
    return _unquoted(pasted.strip().removeprefix(f"{TOKEN}=")).removeprefix("Bot ").strip()


def _unquoted(value: str) -> str:
    """A value without its quotes. Docker and Windows' `set` keep them, and word processors curl them."""
    return value.strip("\"'“”‘’").strip()


def _database(value: str, file: Path | None) -> Path:
    if not value:
        return _FOLDERS.user_data_path / "bondkeeper.db"
    if any(character < " " for character in value):  # In double quotes, the \n of C:\new is a line break.
        raise HostError(f"{DATABASE} in {file or 'the environment'} is misread in double quotes, so take them off.")
    folder = file.parent if file else Path.cwd()
    try:
        return (folder / Path(os.path.expandvars(_unquoted(value))).expanduser()).resolve()
    except (ValueError, RuntimeError) as error:  # Such as an accent in an ASCII locale, or ~ before an unknown name.
        raise HostError(f"{DATABASE} is not a path that this system can use ({error}).") from None


def _proxy(value: str, file: Path | None) -> str | None:
    if not (value := _unquoted(value)) or proxy_bypass(URL(Route.BASE).host or ""):  # That reads NO_PROXY.
        return None
    with suppress(ValueError):
        address = URL(value if "://" in value else f"http://{value}")
        if address.scheme in ("http", "https") and address.host:
            return str(address)
    raise HostError(f"{PROXY} in {file or 'the environment'} should be an HTTP proxy, such as http://proxy:3128.")


def _read(file: Path) -> dict[str, str]:
    if not file.is_file():  # A virtual environment is sometimes called .env.
        return {}
    try:
        text = file.read_text(encoding=ENCODING)
    except OSError as error:
        raise HostError(f"{file} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise HostError(f"{file} is not UTF-8 text, so save it again as UTF-8.") from None
    # To skip a line could mean starting on the wrong database.
    for line in parse_stream(StringIO(text)):
        if line.error or (line.key and line.value is None):
            written = line.original.string
            number = line.original.line + written.removesuffix(written.lstrip()).count("\n")
            raise HostError(f"Line {number} of {file} should read NAME=value, or begin with #.")
    return {name.upper(): value for name, value in dotenv_values(stream=StringIO(text)).items() if value}
