"""Numbered migrations: migrations/0001_*.sql makes format 1, and so on."""

import sqlite3
from importlib.resources import files

APPLICATION_ID = int.from_bytes(b"Bond")


class UnusableDatabase(Exception):
    """Why the bot cannot run on this file, in a sentence for its host."""


def migrations() -> list[str]:
    scripts = sorted(files("data").joinpath("migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in scripts if script.name.endswith(".sql")]


def migrate(connection: sqlite3.Connection) -> None:
    """Bring a file to the latest format, in one transaction, so that a failure leaves it as it was."""
    [(version,)] = connection.execute("PRAGMA user_version")
    scripts = migrations()
    stamps = [f"PRAGMA application_id = {APPLICATION_ID};", f"PRAGMA user_version = {len(scripts)};"]
    connection.executescript("\n".join(["BEGIN;", *scripts[version:], *stamps, "COMMIT;"]))
