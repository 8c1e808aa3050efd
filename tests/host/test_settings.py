from pathlib import Path

import pytest

from bot.host.errors import HostError
from bot.host.settings import read_settings

EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text(encoding="utf-8")
FILLED = EXAMPLE.replace("DISCORD_TOKEN=", "DISCORD_TOKEN=a.b.c").replace("DATABASE_PATH=", "DATABASE_PATH=é.db")


def test_the_example_leaves_both_settings_at_their_defaults(home):
    defaults = read_settings()
    (home / ".env").write_text(EXAMPLE)
    assert read_settings() == defaults
    assert not defaults.token
    assert defaults.database.is_relative_to(home)


@pytest.mark.parametrize(
    "text",
    [
        FILLED,
        FILLED.replace("\n", "\r\n"),
        "\ufeffDISCORD_TOKEN=a.b.c\nDATABASE_PATH=é.db",
        "export DISCORD_TOKEN = 'a.b.c'  # Mine.\n  DATABASE_PATH=\"é.db\"  \n",
        "discord_token=Bot a.b.c\ndatabase_path=./é.db",
        "DISCORD_TOKEN=“a.b.c”\nDATABASE_PATH=~/é.db",
        "DISCORD_TOKEN=a.b.c\u00a0\nDATABASE_PATH=$HOME/é.db",
    ],
)
def test_a_file_reads_the_same_however_it_was_typed_or_saved(home, text):
    (home / ".env").write_bytes(text.encode())
    settings = read_settings()
    assert (settings.token, settings.database) == ("a.b.c", home / "é.db")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILLED.encode("utf-16"), "not UTF-8"),
        (b"DISCORD_TOKEN=a.b.c\n\nDATABASE_PATH: mine.db\n", "Line 3 "),
        (b"DATABASE_PATH=~bots.db\n", "not a path"),
        (b"a.b.c\n", "Line 1 "),
        (b'DATABASE_PATH="C:\\bots\\new.db"\n', "double quotes"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_without_quoting_it(home, content, cause):
    (home / ".env").write_bytes(content)
    with pytest.raises(HostError, match=cause) as raised:
        read_settings()
    assert "a.b.c" not in str(raised.value)


def test_the_environment_comes_before_this_folder_and_this_folder_before_the_saved_file(home, monkeypatch):
    saved = read_settings().token_file
    saved.parent.mkdir(parents=True)
    saved.write_text("DISCORD_TOKEN=saved\nDATABASE_PATH=beside.db\n")
    assert read_settings().token == "saved"
    (home / ".env").write_text("DISCORD_TOKEN=here\nDATABASE_PATH=\n")
    assert read_settings().token == "here"
    monkeypatch.setenv("DISCORD_TOKEN", "given")
    assert read_settings().token == "given"
    assert read_settings().database == saved.parent / "beside.db"


def test_settings_never_show_the_token(home, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "a.b.c")
    assert "a.b.c" not in repr(read_settings())
