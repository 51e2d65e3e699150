"""Decodes a submitted form into the struct that its handler declares, as `form: Form[ServiceForm]`.

Text is cleaned, and an empty field counts as missing. The field's type decides the rest:

- A bool is a tick box.
- A tuple takes every ticked box of that name, or every line of a text area.
- A tuple of structs takes the rows named `FIELD.NUMBER.COLUMN`, in the order of the page.
- A dict takes lines of `name: value`.
- A function in `Annotated` converts the text, as for `Line` and `Day`.
- A default of UNSET tells a field that was emptied from one that the page does not have.

An error carries the name of its field. A struct's `field_labels` give the words for its fields in messages.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import date, time
from functools import cache
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from litestar.datastructures import UploadFile
from litestar.di import NamedDependency
from litestar.params import SkipValidation
from msgspec import UNSET, Struct, ValidationError, structs

from deskbell.infra.codec import from_plain
from deskbell.infra.errors import BadInput, attach_field
from deskbell.infra.text import one_line, strip_unprintable, truncate
from deskbell.infra.validation import explain_validation_error
from deskbell.web.requests import Request, is_write_request

T = TypeVar("T")
S = TypeVar("S", bound=Struct)

Form = NamedDependency[SkipValidation[T]]
FormValues = dict[str, list[str | UploadFile]]

FORM_OVERHEAD_BYTES = 100_000

MISSING_MESSAGES = {
    date: "Please choose a date.",
    time: "Please fill in the time, such as 09:30.",
    UploadFile: "Please choose a file.",
}
_REWORDINGS = {
    r"expected a whole number|Expected `float.*, got .+": "please fill in a number",
    r"Expected `float` > (\d+).*": r"must be more than \1",
    r"Expected `str` of length >= \d+": "is too short",
    r"Invalid RFC3339 encoded date": "please choose a date",
    r"Invalid UUID": "this is not one of the choices",
    r"Expected `str` matching regex '\^\[a-z\].+": "use up to 40 small letters, digits and _",
}
_KEEP_AS_TYPED = object()

_list_fields = cache(structs.fields)


def parse_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise BadInput(MISSING_MESSAGES[date]) from None
    if not 2000 <= day.year < 2199:
        raise BadInput("The year must be from 2000 to 2198.")
    return day


def parse_time(text: str) -> time:
    try:
        given = time.fromisoformat(text)
    except ValueError:
        raise BadInput(MISSING_MESSAGES[time]) from None
    return time(given.hour, given.minute)


def split_commas(text: str) -> list[str]:
    return [item for each in re.split(r"[,\n]", text) if (item := one_line(each))]


Line = Annotated[str, one_line]
Verbatim = Annotated[str, _KEEP_AS_TYPED]
"""Text that is not cleaned: a password, or YAML, whose errors count its lines."""
Day = Annotated[date, parse_day]
ClockTime = Annotated[time, parse_time]


class Row(Struct, kw_only=True):
    prefix: str = ""
    """How the names of this row's fields begin, such as `timetable.3.`. The decoder fills it in."""


class MessageForm(Struct):
    """A reply, a note or a comment."""

    text: str = ""
    client_id: str = ""


class YamlForm(Struct):
    yaml: Verbatim = ""


async def provide_form(request: Request) -> Struct:
    """The `form` dependency. A form that is sent with GET is in the query string."""
    kind: type[Struct] = request.route_handler.parsed_fn_signature.parameters["form"].annotation
    submitted = await request.form() if is_write_request(request) else request.query_params
    return decode_form(submitted.items(), kind)


def decode_form(submitted: Iterable[tuple[str, str | UploadFile]], kind: type[S]) -> S:
    values: FormValues = {}
    for name, value in submitted:
        values.setdefault(name, []).append(value)
    return _decode_struct(values, kind, "", getattr(kind, "field_labels", {}))


def _decode_struct(values: FormValues, kind: type[S], prefix: str, labels: Mapping[str, str]) -> S:
    values = values | {"prefix": [prefix]}
    decoded = {}
    for field in _list_fields(kind):
        name = field.encode_name
        base, _ = _unwrap(field.type)
        label = labels.get(name) or name.replace("_", " ").capitalize()
        with attach_field(prefix + name):
            if row_kind := _row_type(base):
                rows = _group_rows(values, name).items()
                value = [_decode_struct(row, row_kind, prefix + start, labels) for start, row in rows]
            else:
                value = _read_value(values.get(name, []), field.type)
            if value not in (None, "", [], {}) or (field.default is UNSET and name in values):
                decoded[field.name] = _convert(value, field.type, label)
            elif field.required:
                raise BadInput(MISSING_MESSAGES.get(base) or f"Please fill in “{label}”.")
    return kind(**decoded)


def _unwrap(annotation: Any) -> tuple[Any, list[Any]]:
    """The type inside `Annotated` and `| None`, and what it is annotated with."""
    metadata: list[Any] = []
    while get_origin(annotation) in (Annotated, Union, UnionType):
        metadata += getattr(annotation, "__metadata__", ())
        annotation = get_args(annotation)[0]
    return annotation, metadata


def _row_type(base: Any) -> Any:
    item = get_args(base)[0] if get_origin(base) is tuple else None
    return item if isinstance(item, type) and issubclass(item, Struct) else None


def _group_rows(values: FormValues, name: str) -> dict[str, FormValues]:
    """By how their names begin. A row that was left empty is no row."""
    rows: dict[str, FormValues] = {}
    for full_name, given in values.items():
        if full_name.startswith(f"{name}."):
            number, _, column = full_name.removeprefix(f"{name}.").partition(".")
            rows.setdefault(f"{name}.{number}.", {})[column] = given
    return {
        start: row
        for start, row in rows.items()
        if any(str(value).strip() for given in row.values() for value in given)
    }


def _read_value(given: list[str | UploadFile], annotation: Any) -> Any:
    """One field's submitted values, in the shape that msgspec can convert to its type."""
    base, metadata = _unwrap(annotation)
    if base is UploadFile:
        return next((each for each in given if isinstance(each, UploadFile)), None)
    texts = [each for each in given if isinstance(each, str)]
    if _KEEP_AS_TYPED in metadata:
        return texts[-1] if texts else ""
    texts = [text for each in texts if (text := strip_unprintable(each))]
    lines = [line for text in texts for each in text.splitlines() if (line := each.strip())]
    if texts and (convert := next(filter(callable, metadata), None)):
        return convert(texts[-1])
    if get_origin(base) is tuple:
        return [_read_value([line], get_args(base)[0]) for line in lines]
    if get_origin(base) is dict:
        return _parse_pairs(lines)
    # The last one counts, so that a hidden field before a tick box says what its being cleared means.
    text = texts[-1] if texts else ""
    return {"on": "true", "off": "false"}.get(text, text) if base is bool else text


def _parse_pairs(lines: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for line in lines:
        name, colon, value = map(str.strip, line.partition(":"))
        if not colon or name in pairs:
            raise BadInput(f"Write each name once, as name: value. Look at “{truncate(line, 60)}”.")
        pairs[name] = value
    return pairs


def _convert(value: object, annotation: Any, label: str) -> Any:
    if isinstance(value, UploadFile):
        return value
    try:
        return from_plain(value, annotation)
    except ValidationError as error:
        cause, _ = explain_validation_error(error)
        if limit := re.match(r"Expected `(\w+)` of length <= (\d+)( - at)?", str(error)):
            unit = "lines" if limit[1] != "str" else "characters a line" if limit[3] else "characters"
            raise BadInput(f"“{label}” can have at most {int(limit[2]):,} {unit}.") from None
        raise BadInput(describe_field_error(label, cause)) from None


def describe_field_error(label: str | None, cause: str) -> str:
    for pattern, words in _REWORDINGS.items():
        cause = found.expand(words) if (found := re.fullmatch(pattern, cause)) else cause
    return f"“{label}”: {cause}." if label else f"{cause[:1].upper()}{cause[1:]}."


def find_field(form: Struct, place: Iterable[str | int]) -> str | None:
    """The name of the form's field that is nearest to a place in the values that were made from the form."""
    holder = form
    rows: list[Row] = []
    name = None
    for step in place:
        if isinstance(step, str) and step in holder.__struct_fields__:
            value = getattr(holder, step)
            rows = [each for each in value if isinstance(each, Row)] if isinstance(value, tuple) else []
            name = getattr(holder, "prefix", "") + step
        elif isinstance(step, int) and step < len(rows):
            holder = rows[step]
            name = rows[step].prefix.removesuffix(".")
    return name


def narrow_form(form: Struct, kind: type[S]) -> S:
    """For a form that extends a domain's struct: that struct, without the form's own fields."""
    return kind(**{name: getattr(form, name) for name in kind.__struct_fields__})
