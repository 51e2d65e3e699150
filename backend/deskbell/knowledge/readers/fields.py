"""Reading the values of an entry's fields as people write them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any, TypeVar, get_args

from deskbell.infra.errors import BadInput
from deskbell.infra.sheets.rows import keyword
from deskbell.knowledge.entry import Kind, tidy_text
from deskbell.knowledge.readers.names import SWITCHES, field_named, match_names, resembles

T = TypeVar("T")

META_FIELDS = ("audience", "status")


def _meaning(value: T, words: str) -> dict[str, T]:
    return dict.fromkeys(words.split(), value)


_YES_OR_NO = _meaning(True, "yes y true 1 x") | _meaning(False, "no n false 0")
_CHOICES = {
    "audience": _meaning("visitor", "visitor visitors public customer customers everyone all")
    | _meaning("internal", "internal internal_only staff staff_only private confidential"),
    "status": _meaning("published", "published publish live")
    | _meaning("draft", "draft")
    | _meaning("unpublished", "unpublished archived"),
    "validation": _meaning("validated", "validated yes true")
    | _meaning("unvalidated", "unvalidated no false"),
    "kind": {kind: kind for kind in get_args(Kind)},
}
_HIDING_WORDS = {word: field for word, (answer, field, _) in SWITCHES.items() if answer}
_FAILED_FORMULA = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)")


def read_fields(record: Mapping[str, object], names: Mapping[str, str] | None = None) -> dict[str, Any]:
    """The fields that a record fills in, under their own names."""
    names = names or match_names(tuple(record))
    fields: dict[str, Any] = {}
    hidden: dict[str, str] = {}
    unread: dict[str, object] = {}
    for name, value in record.items():
        field = names.get(name)
        # Other tools use "type" for their own ends.
        if not field or (keyword(name) == "type" and keyword(str(value)) not in _CHOICES["kind"]):
            unread[name] = value
        elif not (text := _text(name, value)):
            continue
        elif field in SWITCHES:
            hiding_answer, what, how = SWITCHES[field]
            if _choose(name, text, _YES_OR_NO) == hiding_answer:
                hidden[what] = how
        elif field == "questions" and isinstance(value, list):
            fields[field] = [_text(name, each) for each in value]
        else:
            fields[field] = _value(name, field, text)
    fields |= hidden
    for name, value in unread.items():
        for field in _hints_of_hiding(name, value):
            if field not in fields:
                raise BadInput(
                    f"{name[:50]!r} seems meant to hide it, but is not read. Use a field named {field}."
                )
    return fields


def read_meta_tags(meta: Mapping[str, str]) -> dict[str, Any]:
    """Who may see a web page. Sites use these names for their own ends too, as in `audience: families`."""
    return read_fields({name: meta[name] for name in META_FIELDS if _is_for_us(name, meta.get(name, ""))})


def _is_for_us(name: str, text: str) -> bool:
    """A value that seems meant to hide the page is, even if it is misspelt. It will then be refused."""
    hiding = [word for word, value in _CHOICES[name].items() if value not in ("visitor", "published")]
    words = keyword(text).split("_")
    return keyword(text) in _CHOICES[name] or any(resembles(word, each) for word in words for each in hiding)


def _hints_of_hiding(name: str, value: object) -> Iterator[str]:
    """The fields that an unread one may stand for, as in `tags: [internal]` or `is_draft: yes`."""
    if isinstance(value, dict):
        for inner_name, inner in value.items():
            if (field := field_named(inner_name)) in ("audience", "status"):
                yield field
            yield from _hints_of_hiding(inner_name, inner)
    elif isinstance(value, list):
        for each in value:
            yield from _hints_of_hiding(name, each)
    elif (word := keyword(str(value))) in _HIDING_WORDS:
        yield _HIDING_WORDS[word]
    elif word in _YES_OR_NO:
        for switch, (hiding_answer, field, _) in SWITCHES.items():
            named = any(resembles(part, switch) for part in keyword(name).split("_"))
            if named and _YES_OR_NO[word] == hiding_answer:
                yield field


def _text(name: str, value: object) -> str:
    if isinstance(value, list) and not any(isinstance(each, list | dict) for each in value):
        return "\n".join(_text(name, each) for each in value)
    if isinstance(value, list | dict):
        raise BadInput(f"{name} must be text, not nested data.")
    text = "" if value is None else tidy_text(str(value))
    if _FAILED_FORMULA.fullmatch(text):
        raise BadInput(f"{name} is {text}: its formula has no result. Fix it, or calculate and save again.")
    return text


def _value(name: str, field: str, text: str) -> object:
    if field in _CHOICES:
        return _choose(name, text, _CHOICES[field])
    match field:
        case "id":
            return re.sub(r"^(\d+)\.0$", r"\1", text)  # Exports write 12 as 12.0.
        case "title":
            return " ".join(text.split())
        case "questions":
            return re.split(r"[\n|]|(?<=\?)\s*[;,]", text)
        case "effective_on" | "reviewed_on":
            return _date(name, text[:100])
    return text


def _choose(name: str, text: str, choices: Mapping[str, T]) -> T:
    if keyword(text) not in choices:
        raise BadInput(f"{name} is {text[:50]!r}, but must be one of: {', '.join(choices)}.")
    return choices[keyword(text)]


def _date(name: str, text: str) -> date:
    """Any spelling with a full year that can mean only one day."""
    day_alone = re.sub(r"[T ]\d{1,2}:\d\d.*", "", text)
    words = " ".join(
        part[:3] if part.isalpha() else part for part in re.findall(r"\d+|[^\W\d]{3,}", day_alone)
    )
    layouts = (
        ("%d %b %Y", "%b %d %Y") if re.search(r"[^\d ]", words) else ("%Y %m %d", "%d %m %Y", "%m %d %Y")
    )
    readings = set()
    for layout in layouts:
        with suppress(ValueError):
            readings.add(datetime.strptime(words, layout).date())  # noqa: DTZ007
    if len(readings) != 1:
        problem = "could mean two different days" if readings else "is not a date with a four-digit year"
        raise BadInput(f"{name} is {text[:50]!r}, which {problem}. Write it like 2027-03-08.")
    return readings.pop()
