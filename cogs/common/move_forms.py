"""Forms for a move's options, in which a number is picked and not typed."""

from msgspec.structs import replace

from bot.commands.context import Context
from bot.messages.cards import Call, Field, Form


def modifier_field(name: str, label: str, values: range) -> Field:
    return Field(name, label, "0", choices=[f"{value:+}" if value else "0" for value in values])


def roll_form(ctx: Context, title: str, roll: Call, *fields: Field) -> Form:
    """A form that makes a roll. It has a box for real dice if the table allows them."""
    real = Field("rolled", "Your real dice", hint="Leave this empty, and I roll", required=False)
    return Form(title, replace(roll, once=ctx.call.once), [*fields, real] if ctx.campaign.typed_dice else fields)
