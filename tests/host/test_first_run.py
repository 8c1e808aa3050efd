import os
import signal
import socket
import sys
from contextlib import suppress
from importlib.metadata import version
from urllib.parse import parse_qs, urlsplit

import discord
import pytest

from bot.host.serving import crash_loop_pause
from tests.host.machine import mode, posix_only
from tests.loopback.server import TOKEN
from tests.loopback.table import until


class Terminal:
    def __init__(self, machine):
        self.keyboard, self.device = os.openpty()
        os.set_blocking(self.keyboard, False)
        machine.callback(os.close, self.keyboard)
        machine.callback(os.close, self.device)
        self.machine, self._shown = machine, b""

    async def run(self, *arguments):
        return await self.machine.spawn(*arguments, streams=[self.device] * 3, DISCORD_TOKEN="", DATABASE_PATH="")

    @property
    def screen(self):
        with suppress(BlockingIOError):
            self._shown += os.read(self.keyboard, 1 << 16)
        return self._shown.decode()

    async def answer(self, prompt_number, typed):
        await until(lambda: self.screen.count("Paste the token") == prompt_number)
        os.write(self.keyboard, f"{typed}\n".encode())


async def test_help_and_version_need_no_settings(machine):
    assert (await machine.run("--version")).said.split() == ["bondkeeper", version("bondkeeper")]
    assert {"demo", "backup", "restore", "check", "DISCORD_TOKEN"} <= set((await machine.run("--help")).said.split())


async def test_with_no_token_and_no_terminal_it_names_the_setting(machine):
    assert "DISCORD_TOKEN" in (await machine.run(DISCORD_TOKEN="")).sentence
    assert not machine.database.exists()


@posix_only
async def test_a_terminal_is_walked_through_the_token_once(machine, home):
    terminal = Terminal(machine)
    process = await terminal.run()
    await terminal.answer(1, "123456789012345678")
    await terminal.answer(2, f" {TOKEN} ")
    await until(lambda: "Invite" in terminal.screen)
    process.send_signal(signal.SIGINT)
    assert await process.wait() == 0
    assert "Reset Token" in terminal.screen
    assert "not a bot token" in terminal.screen
    assert TOKEN not in terminal.screen
    [saved], [database] = home.rglob(".env"), home.rglob("bondkeeper.db")
    assert mode(saved) == mode(database) == 0o600

    await terminal.run()
    await until(lambda: terminal.screen.count("Invite") == 2)
    assert terminal.screen.count("Paste the token") == 2


@posix_only
async def test_a_new_token_replaces_the_old_one_where_it_was(machine, home):
    (file := home / ".env").write_text("# Mine.\nDISCORD_TOKEN=an.old.one\nDATABASE_PATH=mine.db\n")
    terminal = Terminal(machine)
    process = await terminal.run("token")
    await terminal.answer(1, TOKEN)
    assert await process.wait() == 0
    assert file.read_text() == f"# Mine.\nDISCORD_TOKEN={TOKEN}\nDATABASE_PATH=mine.db\n"
    assert mode(file) == 0o600


@posix_only
async def test_ctrl_v_that_pastes_nothing_is_explained_and_spoils_no_token(machine, home):
    ctrl_v = "\x16\x16"  # A POSIX terminal takes the first as an escape, and passes on the second.
    terminal = Terminal(machine)
    process = await terminal.run("token")
    await terminal.answer(1, ctrl_v)
    await terminal.answer(2, ctrl_v + TOKEN)
    assert await process.wait() == 0
    assert "Right-click" in terminal.screen
    [saved] = home.rglob(".env")
    assert saved.read_text() == f"DISCORD_TOKEN={TOKEN}\n"


@posix_only
async def test_ctrl_c_at_the_prompt_is_quiet_and_saves_nothing(machine, home):
    terminal = Terminal(machine)
    process = await terminal.run()
    await until(lambda: "Paste the token" in terminal.screen)
    process.send_signal(signal.SIGINT)
    assert await process.wait() == 130
    assert "Traceback" not in terminal.screen
    assert list(home.rglob(".env")) == []


async def test_the_invite_asks_for_five_permissions_and_the_log_holds_no_secret_or_warning(machine):
    await machine.seated()
    log = machine.discord.log
    invite = parse_qs(urlsplit(next(word for word in log.split() if "/oauth2/" in word)).query)
    assert invite["client_id"] == [str(machine.discord.bot.id)]
    granted = {name for name, given in discord.Permissions(int(invite["permissions"][0])) if given}
    assert granted == {"read_messages", "send_messages", "send_messages_in_threads", "attach_files", "pin_messages"}
    assert [word for word in (TOKEN, "Harbour", "Cyrus", "WARNING", "ERROR") if word in log] == []


@pytest.mark.parametrize("token", ["not.the.token", "two\nlines"])
async def test_a_wrong_token_gets_one_sentence(machine, token):
    sentence = (await machine.run(DISCORD_TOKEN=token)).sentence
    assert "DISCORD_TOKEN in the environment" in sentence
    assert token not in sentence


async def test_no_network_gets_one_sentence(machine):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        outcome = await machine.run(LOOPBACK_PORT=str(deaf.getsockname()[1]))
    assert "cannot be reached" in outcome.sentence


async def test_an_outage_at_discord_gets_one_sentence(machine):
    machine.discord.fail("GET /users/@me", 503)
    assert "503" in (await machine.run()).sentence


async def test_a_second_process_gets_one_sentence_and_the_first_plays_on(machine):
    table = await machine.seated()
    assert "already running" in (await machine.run()).sentence
    await table.does(table.ana, "chain forge", target="Bo")


async def test_a_folder_for_a_database_gets_one_sentence(machine, home):
    assert "is a folder" in (await machine.run(DATABASE_PATH=str(home))).sentence


async def test_the_bot_runs_without_uvloop(machine):
    script = "import sys; sys.modules['uvloop'] = None; from bot.main import main; main()"
    machine.discord.argv = [sys.executable, "-c", script]
    table = await machine.seated()
    await table.does(table.ana, "chain forge", target="Bo")


def test_a_crash_loop_never_uses_up_the_days_connections():
    remaining, left, pauses = 1000, 24 * 3600, []
    while left > 0:
        limits = discord.SessionStartLimits(total=1000, remaining=remaining, reset_after=left * 1000, max_concurrency=1)
        pauses.append(crash_loop_pause(limits))
        remaining, left = remaining - 1, left - pauses[-1] - 1
    assert remaining > 0
    assert not any(pauses[:500])
