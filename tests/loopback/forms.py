"""Fills in a form as a client would, so that a test gives a value and need not know which control takes it."""

from .world import Json

TEXT_INPUT, RADIO_GROUP, CHECKBOX = 4, 21, 23


class NotOffered(Exception):
    """Discord's client would not have let a user choose this."""


def fields_in(form: Json) -> dict[str, Json]:
    return {label["component"]["custom_id"]: label["component"] for label in form["components"]}


def filled_in(form: Json, values: Json) -> Json:
    """What each control holds: text, a tick, one choice or a list. One that is left out keeps what it showed."""
    fields = fields_in(form)
    if unknown := values.keys() - fields.keys():
        raise NotOffered(f"the form has no fields {sorted(unknown)}")
    return {name: _held(field, values.get(name, shown_in(field))) for name, field in fields.items()}


def shown_in(field: Json) -> object:
    if "options" in field:
        return [option["value"] for option in field["options"] if option.get("default")]
    return bool(field.get("default")) if field["type"] == CHECKBOX else field.get("value") or ""


def _held(field: Json, value: object) -> object:
    if field["type"] == CHECKBOX:
        return value in (True, "true")
    if field["type"] == TEXT_INPUT:
        return str(value[0] if isinstance(value, list) else value)
    value = [value] if isinstance(value, int) else value
    chosen = [_option(field, each) for each in (value if isinstance(value, list) else str(value or "").splitlines())]
    return next(iter(chosen), None) if field["type"] == RADIO_GROUP else chosen


def _option(field: Json, wanted: object) -> str:
    """The choice with this value, or else the first that starts so."""
    offered = [option["value"] for option in field["options"]]
    found = [each for each in offered if each == str(wanted)]
    found += [each for each in offered if each.casefold().startswith(str(wanted).casefold())]
    if not found:
        raise NotOffered(f"{field['custom_id']} offers {offered}, and not {wanted!r}")
    return found[0]
