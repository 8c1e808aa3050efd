"""What is declared is offered, and what is referred to exists."""

import re
import sys
from pathlib import Path

from bot.commands.action import Action, Timer
from bot.commands.live import LiveKind
from bot.messages.cards import Reference
from cogs import COGS
from rules.core.records import Record
from tests.support.actions import ACTIONS

ROOT = Path(__file__).parent.parent


def declared(kind):
    modules = [module for name, module in sys.modules.items() if name.startswith(("bot.", "cogs."))]
    return [each for module in modules for each in vars(module).values() if type(each) is kind]


def test_every_action_and_timer_is_in_a_module_that_a_cog_lists():
    listed = {module.__name__ for cog in COGS for module in cog.modules} | {cog.__module__ for cog in COGS}
    assert {each.handler.__module__ for each in declared(Action) + declared(Timer)} <= listed


def test_every_live_message_is_in_a_module_that_a_cog_lists():
    listed = {
        each.name for cog in COGS for module in cog.modules for each in vars(module).values() if type(each) is LiveKind
    }
    assert listed
    assert {each.name for each in declared(LiveKind)} == listed


def test_every_reference_names_an_action_and_its_options():
    references = declared(Reference)
    assert references
    for each in references:
        assert each.options <= ACTIONS[each.name].options, each.name


def test_no_button_names_its_action_by_a_bare_string():
    sources = [source for package in ("bot", "cogs") for source in (ROOT / package).rglob("*.py")]
    assert [source.name for source in sources if re.search(r'\bCall\(\s*"', source.read_text(encoding="utf-8"))] == []


def test_every_record_belongs_to_the_table_or_to_a_mechanic_that_exists():
    assert {kind.belongs_to for kind in Record.__subclasses__()} == {getattr(cog, "key", "table") for cog in COGS}
