"""Keeps docs/commands.md true. To rewrite it: python -m tests.test_command_reference"""

from pathlib import Path

from cogs import COGS

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
HEADING = """\
# Commands

<!-- Generated from the commands themselves: python -m tests.test_command_reference -->

Options in [brackets] may be left out. `character` is your active character unless you name one, and `rolled` takes the
faces of real dice. Some commands ask more of you than is shown here, such as owning the character.
"""
COMMON = {"character", "rolled"}


def option_line(parameter):
    option = parameter.option
    values = ", ".join(option.choices(parameter.wanted))
    if option.low is not None:
        values = f"{option.low} to {option.high:,}"
    return f"`{parameter.name}`: {option.description}" + (f" ({values})" if values else "")


def row(action):
    parameters = sorted(action.parameters.values(), key=lambda each: (not each.required, each.option.implied))
    usage = " ".join([f"/{action.name}", *(each.name if each.required else f"[{each.name}]" for each in parameters)])
    details = "<br>".join([action.description, *(option_line(each) for each in parameters if each.name not in COMMON)])
    return f"| `{usage}` | {details.replace('|', '/')} | {action.access.value} |"


def reference():
    lines = [HEADING]
    for cog in COGS:
        actions = cog.slash_commands()
        if actions:
            title = getattr(cog, "title", cog.__cog_name__)
            lines += [f"## {title}", "", "| Command | Does | Who |", "|---|---|---|", *map(row, actions), ""]
    return "\n".join(lines)


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference()


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
