"""An example of each command, for /help. A test checks every one against its command's options."""

from discord import AppCommandOptionType as Kind

from bot.commands.action import Action
from bot.commands.parameters import Parameter

Example = dict[str, str | int | bool]

_BOND: Example = {"slot": "Mentor", "target": "Parkinson", "description": "taught me to pick locks"}

# By command. Any required option that is left out here is filled in.
WRITTEN: dict[str, Example] = {
    "campaign create": {"name": "Harbour Lights"},
    "campaign settings": {"pace": "by-post"},
    "campaign mechanics": {"turn_off": "Bonds, Reliance"},
    "character create": {"name": "Wren"},
    "character rename": {"name": "Wren the Bold"},
    "character transfer": {"character": "Wren", "player": "@Dee"},
    "session start": {"length": "3h"},
    "session schedule": {"day": "Sunday", "time": "7:30pm", "timezone": "New York"},
    "npc add": {"name": "Parkinson", "description": "runs the docks"},
    "npc edit": {"description": "has left the docks"},
    "npc merge": {"npc": "Parkinsen", "into": "Parkinson"},
    "roll": {"dice": "d20+2 adv Stealth"},
    "note": {"text": "The bell rang at low water", "about": "Parkinson"},
    "recap": {"session": 3},
    "help": {"topic": "roll"},
    "roll-relationships": {"rolled": "6 5 2"},
    "relationship add": {"score": 2, "note": "owes me a ship"},
    "relationship edit": {"type": "complicated"},
    "reserve spend": {"aid": "a boat out of the harbour"},
    "carouse": {"description": "buying rounds on the quay", "skill": "Charm", "coins": 2},
    "favor grant": {"count": 2, "owed_by": "Parkinson", "story": "we saved his ship"},
    "favor know-a-guy": {"service": "a buyer for a relic"},
    "bond declare": _BOND,
    **{f"bond {verb}": {"target": "Parkinson"} for verb in ("nourish", "neglect", "abuse", "end", "coerce", "check")},
    "bond describe": {"target": "Parkinson", "description": "taught me to pick locks"},
    "bond of-course": {"target": "Parkinson", "claim": "open it, because he showed me how"},
    "objective start": _BOND,
    "chain set": {"tightness": "taut", "heat": 2},
    "motivation add": {"name": "Protect my sister"},
    "motivation rename": {"name": "Avenge my sister"},
    "motivation remove": {"name": "Protect my sister"},
    "reliance assign": {"points": 3},
    "strain score": {"value": 24},
}

_BY_KIND: dict[Kind, str | bool] = {
    Kind.boolean: True,
    Kind.user: "@Dee",
    Kind.channel: "#tavern",
    Kind.attachment: "(your file)",
}
_BY_OPTION = {"npc": "Parkinson", "motivation": "Protect my sister", "complication": "A favor owed"}


def example_of(command: Action) -> Example:
    needed = {each.name: _made_up(each) for each in command.parameters.values() if each.required}
    return needed | WRITTEN.get(command.name, {})


def _made_up(parameter: Parameter) -> str | int | bool:
    option = parameter.option
    if choices := option.choices(parameter.wanted):
        return choices[0]
    if option.kind is Kind.integer:
        return max(1, option.low or 1)
    return _BY_KIND.get(option.kind) or _BY_OPTION.get(parameter.name, "Wren")
