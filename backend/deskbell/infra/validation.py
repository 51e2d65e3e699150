"""Converts submitted values to a struct, with errors in plain words that name the field."""

import re
from typing import TypeVar

import msgspec

from deskbell.infra.codec import from_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.text import strip_unprintable

T = TypeVar("T")

_FRIENDLY_MESSAGES = {
    r"Object contains unknown field `.+`": "there is no such setting",
    r"Object missing required field `(.+)`": r"`\1` is missing",
    r"Invalid enum value (.+)": r"\1 is not one of the choices",
    r"Invalid decimal string": "expected a number such as 35.00",
    r"Expected `int[^`]*`, got .+": "expected a whole number",
    r"Expected `bool[^`]*`, got .+": "expected true or false",
    r"Expected `array[^`]*`, got .+": "expected a list, such as [a, b]",
    r"Expected `object[^`]*`, got .+": "expected settings of the form `name: value`",
    r"Expected `str[^`]*`, got .+": "expected text",
    r"Expected `str` of length >= 1": "cannot be empty",
    r"Expected `\w+` of length <= (\d+)": r"is longer than the limit of \1",
    r"Expected `\w+` >= (.+)": r"must be at least \1",
    r"Expected `\w+` <= (.+)": r"must be at most \1",
}


def parse_fields(values: object, kind: type[T]) -> T:
    """Cleans the text in `values`. An error names the field, counting rows from 1."""
    try:
        return from_plain(clean_strings(values), kind)
    except msgspec.ValidationError as error:
        cause, place = explain_validation_error(error)
        if not place:
            raise BadInput(cause) from None
        where = " ".join(str(step + 1) if isinstance(step, int) else step for step in place)
        raise BadInput(f"{where}: {cause}", field=str(place[0])) from None


def explain_validation_error(error: msgspec.ValidationError) -> tuple[str, list[str | int]]:
    """The cause in plain words, and the names and indexes that lead to the value."""
    cause, _, path = str(error).partition(" - at `")
    place = [name or int(row) for name, row in re.findall(r"\.(\w+)|\[(\d+)\]", path)]
    place += re.findall(r"unknown field `(.+)`", cause)
    if path.startswith("key`"):
        return "a name is up to 40 small letters, digits and _, such as export_id", place
    return humanize_validation_error(cause), place


def clean_strings(value: object) -> object:
    if isinstance(value, dict):
        return {clean_strings(name): clean_strings(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [clean_strings(each) for each in value]
    return strip_unprintable(value) if isinstance(value, str) else value


def humanize_validation_error(message: str) -> str:
    for pattern, words in _FRIENDLY_MESSAGES.items():
        if found := re.fullmatch(pattern, message):
            return found.expand(words)
    return message
