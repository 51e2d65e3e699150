"""Between the helpdesk's forms and its settings. What is left empty gets its default."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, TypeVar

from litestar import Response

from deskbell.dashboard.office import OfficeRequest
from deskbell.helpdesk.configuring import load_helpdesk
from deskbell.helpdesk.editing import Item, Part, put_item
from deskbell.helpdesk.runbook import Runbook
from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.forms import read_fields
from deskbell.infra.text import shortened
from deskbell.infra.yaml_file import YamlFile

T = TypeVar("T")

_ONE_A_LINE = {"aliases", "phrases", "error_codes", "entries", "steps"}
_NAMED_VALUES = {"input", "output", "expect", "when"}
_PERCENTAGES = {"high", "low"}


async def current(request: OfficeRequest) -> Helpdesk:
    async with request.transaction() as tx:
        return await load_helpdesk(tx)


def runbook_in(helpdesk: Helpdesk, key: str) -> Runbook:
    if found := next((each for each in helpdesk.runbooks if each.key == key), None):
        return found
    raise NotFound("There is no such runbook.")


async def save(
    request: OfficeRequest,
    part: Part,
    was: str | None,
    item: Item | None,
    *onward: str,
    file: YamlFile | None = None,
) -> Response[str]:
    async with request.transaction() as tx:
        await put_item(tx, part, was, item, file)
    return request.done("Saved." if item else "Removed.", request.link("helpdesk", *onward))


async def from_form(request: OfficeRequest, kind: type[T], **known: object) -> T:
    return read_fields(values_in(await request.form(), kind) | known, kind)


def values_in(form: Mapping[str, Any], kind: Any, prefix: str = "") -> dict[str, object]:
    typed = {name: str(form.get(prefix + name, "")).strip() for name in kind.__struct_fields__}
    return {name: _value(name, text) for name, text in typed.items() if text}


def rows_in(form: Mapping[str, Any], kind: Any, name: str) -> Iterator[dict[str, object]]:
    """Fields named like `options.0.label`. An empty row is no row."""
    for number in count():
        if f"{name}.{number}.next" not in form:
            return
        if row := values_in(form, kind, f"{name}.{number}."):
            yield row


def _value(name: str, text: str) -> object:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if name in _NAMED_VALUES:
        return _pairs(name, lines)
    if name in _PERCENTAGES:
        with suppress(ValueError):
            if 0 <= float(text) <= 100:
                return round(float(text) / 100, 6)
        raise BadInput(f"{name}: give a percentage from 0 to 100")
    return lines if name in _ONE_A_LINE else text


def _pairs(field: str, lines: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for line in lines:
        name, colon, value = map(str.strip, line.partition(":"))
        if not colon or name in pairs:
            raise BadInput(f"{field}: write each name once, as name: value. Look at “{shortened(line, 60)}”.")
        pairs[name] = value
    return pairs
