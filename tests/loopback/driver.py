"""Starts the bot's process and acts in Discord as its users do."""

from __future__ import annotations

import asyncio
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

from .faults import Outage, Refused
from .forms import fields_in, filled_in
from .limits import LABEL
from .server import TOKEN, Server
from .world import Channel, Guild, Json, Message, Reply, Upload, User, snowflake

COMMAND, COMPONENT, AUTOCOMPLETE, FORM = 2, 3, 4, 5
SLASH_COMMAND, USER_COMMAND = 1, 2
SUBCOMMAND_TYPES = (1, 2)
ALWAYS = 1 << 30
STRING = 3


class NoSuchCommand(Exception):
    """Discord's client would not have let a user send this."""


class Discord(Server):
    """Make users and servers, `start` the bot, then call `slash`, `complete`, `press` and `submit`."""

    def __init__(self, argv: Sequence[str], **options: Any) -> None:
        super().__init__(**options)
        self.argv = list(argv)
        self.stopwatch = False  # Whether the bot says how long each interaction spent inside it.
        self.patience = 10.0  # Seconds to wait for an answer.
        self._form_contents: dict[tuple[int, str], Json] = {}
        self._scratch = tempfile.TemporaryDirectory(prefix="loopback-")
        self.folder = Path(self._scratch.name)
        self.process: asyncio.subprocess.Process | None = None

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error and self.process:
            for violation in dict.fromkeys(self.violations):
                error.add_note(f"Discord refused: {violation}")
            if self.complained or self.process.returncode:
                error.add_note(f"The bot's log ends: {self.log[-600:]}")
        await self.kill()
        await self.close()
        self._scratch.cleanup()

    def user(self, name: str, **traits: Any) -> User:
        user = User(name, **traits)
        self.users[user.id] = user
        return user

    def guild(self, name: str = "server") -> Guild:
        self.guilds.append(Guild(name))
        return self.guilds[-1]

    def dms(self, user: User) -> list[Message]:
        return self.dm_channel(user).messages

    def fail(self, route: str, status: int, code: int = 0, times: int = ALWAYS, **how: Any) -> Outage:
        return self.disturb(route, times, refusal=Refused(status, code, "injected failure"), **how)

    def disturb(self, route: str, times: int = ALWAYS, **how: Any) -> Outage:
        """Upset calls whose 'METHOD /path' matches; set `.times = 0` on the result to end it."""
        self.outages.append(Outage(re.compile(route), times, **how))
        return self.outages[-1]

    async def move_clock(self, seconds: float) -> None:
        self.clock_ahead += seconds
        await self.dispatch("LOOPBACK_CLOCK", {"ahead": self.clock_ahead})

    async def skip(self, seconds: float) -> None:
        """As when the host is suspended: the clock jumps, sleeps do not, and the gateway must be resumed."""
        await self.move_clock(seconds)
        self.connected.clear()
        assert self._socket
        await self._socket.send_json({"op": 7, "d": None})
        await asyncio.wait_for(self.connected.wait(), 20)

    async def delete_channel(self, channel: Channel) -> None:
        assert channel.guild
        del channel.guild.channels[channel.id]
        await self.dispatch("CHANNEL_DELETE", channel.json())

    async def remove_bot(self, guild: Guild) -> None:
        guild.has_bot = False
        await self.dispatch("GUILD_DELETE", {"id": str(guild.id)})

    async def invite_bot(self, guild: Guild) -> None:
        guild.has_bot = True
        await self.dispatch("GUILD_CREATE", {k: v for k, v in guild.json(self.bot).items() if k != "unavailable"})

    async def redeliver(self, reply: Reply) -> None:
        reply.redelivered = True
        await self.dispatch("INTERACTION_CREATE", reply.event)

    @property
    def database(self) -> Path:
        return self.folder / "bot.db"

    @property
    def log(self) -> str:
        return (self.folder / "bot.log").read_text(encoding="utf-8", errors="replace")

    @property
    def complained(self) -> bool:
        return bool(re.search("Traceback|ERROR|CRITICAL", self.log))

    def usage(self) -> tuple[float, float]:
        """CPU seconds and resident MiB of the bot with its children."""
        assert self.process
        root = psutil.Process(self.process.pid)
        family = [root, *root.children(recursive=True)]
        return sum(sum(p.cpu_times()[:2]) for p in family), sum(p.memory_info().rss for p in family) / 2**20

    async def start(self, *, clock_ahead: float = 0, token: str = TOKEN) -> None:
        """Start the bot on the same database as before, with discord.utils.utcnow() that many seconds ahead."""
        env = os.environ | {
            "DISCORD_TOKEN": token,
            "DATABASE_PATH": str(self.database),
            "LOOPBACK_PORT": str(self.port),
            "LOOPBACK_CLOCK_AHEAD": str(clock_ahead),
            "PYTHONPATH": str(Path(__file__).parent / "shim"),
        }
        env |= {"LOOPBACK_STOPWATCH": "1"} if self.stopwatch else {}
        self.clock_ahead = clock_ahead
        self.connected.clear()
        with (self.folder / "bot.log").open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self.argv,
                cwd=self.folder,
                env=env,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        for _ in range(3000):
            if self.process.returncode is not None:
                raise RuntimeError(f"the bot exited with {self.process.returncode}")
            if self.connected.is_set() and self.commands:
                return
            await asyncio.sleep(0.01)
        raise TimeoutError("the bot did not connect and register its commands in 30 s")

    async def stop(self, how: signal.Signals = signal.SIGTERM) -> int | None:
        if not self.process:
            return None
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                if sys.platform == "win32":
                    self.process.kill()
                else:
                    os.killpg(self.process.pid, how)
        try:
            return await asyncio.wait_for(self.process.wait(), 15)
        except TimeoutError:
            raise TimeoutError(f"the bot was still running 15 s after {how.name}") from None

    async def kill(self) -> None:
        await self.stop(getattr(signal, "SIGKILL", signal.SIGTERM))

    async def slash(self, user: User, channel: Channel, command: str, /, **options: Any) -> Reply:
        return await self._interact(user, channel, COMMAND, self._invocation(command, options))

    async def long_press(self, user: User, channel: Channel, command: str, member: User) -> Reply:
        """Choose a command from the menu that a long press on a member opens."""
        found = [each for each in self.commands if (each["name"], each.get("type")) == (command, USER_COMMAND)]
        if not found:
            raise NoSuchCommand(f"{command} is not on a member's menu")
        resolved: Json = {}
        target = self._value({}, member, resolved)
        data = {"id": found[0]["id"], "name": command, "type": USER_COMMAND, "target_id": target, "resolved": resolved}
        return await self._interact(user, channel, COMMAND, data)

    async def complete(self, user: User, channel: Channel, command: str, focused: str, /, **options: Any) -> Reply:
        data = self._invocation(command, {focused: ""} | options, focused)
        return await self._interact(user, channel, AUTOCOMPLETE, data)

    async def press(self, user: User, message: Message, control: Json, values: Sequence[str] = ()) -> Reply:
        """Click a button from `message.controls`, or pick `values` in a select."""
        if values:
            await self._pick(user, message, control["custom_id"], list(values))
        data = {"custom_id": control["custom_id"], "component_type": control["type"], "values": list(values)}
        return await self._interact(user, message.channel, COMPONENT, data, message)

    async def submit(self, user: User, opened: Reply, /, **values: Any) -> Reply:
        """Send the form that a reply opened. Fields that are left out keep what they showed.

        As on a phone, a form whose id was seen before shows what it held then, whatever the bot put in it.
        """
        assert opened.modal, f"no form was opened: {opened.text!r}"
        form, fields = opened.modal, fields_in(opened.modal)
        held = filled_in(form, self._form_contents.get((user.id, form["custom_id"]), {}) | values)
        self._form_contents[user.id, form["custom_id"]] = held
        controls = [
            {"type": fields[name]["type"], "custom_id": name, "values" if isinstance(value, list) else "value": value}
            for name, value in held.items()
        ]
        rows = [{"type": LABEL, "component": control} for control in controls]
        data = {"custom_id": opened.modal["custom_id"], "components": rows}
        return await self._interact(user, opened.channel, FORM, data, opened.source)

    async def _pick(self, user: User, message: Message, menu: str, values: list[str]) -> None:
        """A client sends nothing when a menu already shows what is picked. An update of its message clears it."""
        deadline = time.monotonic() + self.patience
        while message.picks.get((user.id, menu)) == values:
            if time.monotonic() > deadline:
                raise NoSuchCommand("the menu still shows that pick, since its message was not updated")
            await asyncio.sleep(0.01)
        message.picks[user.id, menu] = values

    def _invocation(self, command: str, options: Json, focused: str | None = None) -> Json:
        path, offered = [], [each for each in self.commands if each.get("type", SLASH_COMMAND) == SLASH_COMMAND]
        for word in command.split():
            if not (found := [node for node in offered if node["name"] == word]):
                raise NoSuchCommand(f"/{command} is not registered")
            path.append(found[0])
            offered = found[0].get("options") or []
        if any(option["type"] in SUBCOMMAND_TYPES for option in offered):
            raise NoSuchCommand(f"/{command} is a group")
        declared = {option["name"]: option for option in offered}
        required = {name for name, option in declared.items() if option.get("required") and not focused}
        if wrong := (options.keys() - declared.keys()) | (required - options.keys()):
            raise NoSuchCommand(f"/{command}: unknown or missing options {sorted(wrong)}")
        if focused and not declared[focused].get("autocomplete"):
            raise NoSuchCommand(f"/{command}: {focused} does not autocomplete")
        resolved: Json = {}
        sent = [
            {"name": name, "type": declared[name]["type"], "value": value, "focused": True}
            if name == focused
            else {"name": name, "type": declared[name]["type"], "value": self._value(declared[name], value, resolved)}
            for name, value in options.items()
        ]
        for node in reversed(path[1:]):
            sent = [{"name": node["name"], "type": node["type"], "options": sent}]
        return {"id": path[0]["id"], "name": path[0]["name"], "type": 1, "options": sent, "resolved": resolved}

    def _value(self, option: Json, value: Any, resolved: Json) -> Any:
        if isinstance(value, User):
            resolved.setdefault("users", {})[str(value.id)] = value.json()
            resolved.setdefault("members", {})[str(value.id)] = value.member_json()
            return str(value.id)
        if isinstance(value, Channel):
            if value.type not in (option.get("channel_types") or [value.type]):
                raise NoSuchCommand(f"{option['name']} does not take that kind of channel")
            resolved.setdefault("channels", {})[str(value.id)] = value.json() | value.bot_permissions()
            return str(value.id)
        if isinstance(value, Upload):
            self.uploads[key := snowflake()] = value
            url = f"http://127.0.0.1:{self.port}/cdn/{key}/file"
            resolved.setdefault("attachments", {})[str(key)] = {
                "id": str(key),
                "filename": value.filename,
                "size": len(value.content),
                "url": url,
                "proxy_url": url,
            }
            return str(key)
        if choices := option.get("choices"):
            wanted = str(value).casefold()
            found = [each for each in choices if wanted in (str(each["value"]).casefold(), each["name"].casefold())]
            found += [each for each in choices if re.match(rf"[^\w+−-]*{re.escape(wanted)}", each["name"].casefold())]
            if not found:
                raise NoSuchCommand(f"{option['name']} offers no choice {value!r}")
            return found[0]["value"]
        if option["type"] == STRING:
            value = str(value)
        size, low, high = (
            (len(value), "min_length", "max_length") if isinstance(value, str) else (value, "min_value", "max_value")
        )
        if not option.get(low, size) <= size <= option.get(high, size):
            raise NoSuchCommand(f"{option['name']} does not take {value!r}")
        return value

    async def _interact(self, user: User, channel: Channel, kind: int, data: Json, on: Message | None = None) -> Reply:
        if (guild := channel.guild) and channel.id not in self.announced:
            await self.announce(guild)
        reply = Reply(channel, on, snowflake(self.clock_ahead), source_edits=on.edits if on else 0)
        self.replies[reply.id] = reply
        reply.event = event = {
            "id": str(reply.id),
            "token": str(reply.id),
            "application_id": str(self.bot.id),
            "type": kind,
            "version": 1,
            "data": data,
            "channel_id": str(channel.id),
            "channel": channel.json(),
            "locale": "en-US",
            **channel.bot_permissions(),
            "attachment_size_limit": 10 << 20,
            "entitlements": [],
            "authorizing_integration_owners": {"0": str(guild.id if guild else 0)},
            "context": 0 if guild else 1,
        }
        if guild:
            event |= {
                "guild_id": str(guild.id),
                "member": user.member_json(),
                "guild_locale": "en-US",
                "guild": {"id": str(guild.id), "locale": "en-US", "features": []},
            }
        else:
            event["user"] = user.json()
        if reply.source:
            event["message"] = reply.source.json()
        await self.dispatch("INTERACTION_CREATE", event)
        try:
            async with asyncio.timeout(self.patience):
                await reply.answered.wait()
        except TimeoutError:
            if reply.callback_type != 6:
                raise TimeoutError(f"no answer to {data.get('name') or data['custom_id']}") from None
        return reply
