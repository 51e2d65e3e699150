"""Matches column names, JSON keys and front matter to an entry's fields, and parses their values."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar, get_args

from rapidfuzz.fuzz import ratio

from deskbell.infra.errors import BadInput
from deskbell.knowledge.readers.dates import parse_date
from deskbell.knowledge.schemas import EntryContent, EntryKind, normalize_text
from deskbell.spreadsheets.reader import check_width, normalize_header

# Where a file has two names for one field, the earlier here wins.
_FIELD_ALIASES = {
    "id": "id key entry_id article_id faq_id",
    "title": "question frage pregunta titel título titre heading term subject topic name nombre nom",
    "body": "answer answers antwort respuesta réponse text content response reply definition description"
    " beschreibung descripción details",
    "questions": "phrasings other_ways_of_asking other_questions alternative_questions",
    "kind": "type",
    "audience": "visibility access",
    "status": "state",
    "effective_on": "effective effective_date effective_from publish_date",
    "reviewed_on": "reviewed last_reviewed last_review last_review_date",
    "validation": "validation_status validated",
    "verification": "verify how_to_verify",
    "escalate_when": "when_to_escalate",
    "customer_remedy": "customer_facing_remedy",
    "source": "url",
}
# Yes-or-no fields from site generators and spreadsheets: the answer that hides an entry, and how it hides it.
VISIBILITY_FLAGS = {
    "draft": (True, "status", "draft"),
    **dict.fromkeys(["published", "publish"], (False, "status", "draft")),
    **dict.fromkeys(["hidden", "archived", "unpublished"], (True, "status", "unpublished")),
    **dict.fromkeys(["active", "enabled", "visible"], (False, "status", "unpublished")),
    **dict.fromkeys(
        ["internal", "internal_only", "staff_only", "private", "confidential"], (True, "audience", "internal")
    ),
    "public": (False, "audience", "internal"),
}
_FIELD_BY_NAME = {name: name for name in (*EntryContent.__struct_fields__, *VISIBILITY_FLAGS)} | {
    name: field for field, names in _FIELD_ALIASES.items() for name in names.split()
}
_NAME_PRIORITY = {name: place for place, name in enumerate(_FIELD_BY_NAME)}

T = TypeVar("T")

DATE_FIELDS = ("effective_on", "reviewed_on")
META_FIELDS = ("audience", "status")

_HIDING_WORDS = {word: field for word, (answer, field, _) in VISIBILITY_FLAGS.items() if answer}
_FAILED_FORMULA = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)")


def field_for_name(name: str) -> str | None:
    return _FIELD_BY_NAME.get(normalize_header(name))


def resembles(word: str, other: str) -> bool:
    return ratio(word, other) >= 80


@lru_cache(maxsize=64)
def match_field_names(names: tuple[str, ...]) -> Mapping[str, str]:
    """Maps each name to the field that it stands for, leaving out names that stand for none."""
    check_width(len(names))
    matched: dict[str, str] = {}
    for name in sorted(names, key=lambda name: _NAME_PRIORITY.get(normalize_header(name), 0)):
        field = field_for_name(name)
        if field is None:
            # Passing over a misspelt "audience" would publish what it was meant to hide.
            for meant in ("audience", "status", "visibility"):
                if resembles(normalize_header(name), meant):
                    raise BadInput(f"Is {name!r} meant to be {meant!r}? Rename it either way.")
        elif field not in matched:
            matched[field] = name
        elif field in ("audience", "status") or normalize_header(name) == normalize_header(matched[field]):
            raise BadInput(f"Both {matched[field]!r} and {name!r} give the {field}. Keep one.")
        elif normalize_header(name) == "question":
            matched.setdefault("questions", name)
    return {name: field for field, name in matched.items()}


def _synonyms(value: T, words: str) -> dict[str, T]:
    return dict.fromkeys(words.split(), value)


_YES_OR_NO = _synonyms(True, "yes y true 1 x") | _synonyms(False, "no n false 0")
_KINDS = {kind: kind for kind in get_args(EntryKind)}
_CHOICES = {
    "audience": _synonyms("visitor", "visitor visitors public customer customers everyone all")
    | _synonyms("internal", "internal internal_only staff staff_only private confidential"),
    "status": _synonyms("published", "published publish live active")
    | _synonyms("draft", "draft")
    | _synonyms("unpublished", "unpublished archived inactive"),
    "validation": _synonyms("validated", "validated yes true")
    | _synonyms("unvalidated", "unvalidated no false"),
    "kind": _KINDS,
}


def read_fields(record: Mapping[str, object], names: Mapping[str, str] | None = None) -> dict[str, Any]:
    """Parses a record into entry fields. Raises BadInput if an unread value seems meant to hide it."""
    names = names or match_field_names(tuple(record))
    fields: dict[str, Any] = {}
    hidden: dict[str, str] = {}
    unread: dict[str, object] = {}
    for name, value in record.items():
        field = names.get(name)
        # Other tools use "type" for their own ends.
        is_other_type = normalize_header(name) == "type" and normalize_header(str(value)) not in _KINDS
        if not field or is_other_type:
            unread[name] = value
        elif not (text := parse_text(name, value)):
            continue
        elif field in VISIBILITY_FLAGS:
            hiding_answer, what, how = VISIBILITY_FLAGS[field]
            if _parse_choice(name, text, _YES_OR_NO) == hiding_answer:
                hidden[what] = how
        elif field == "questions" and isinstance(value, list):
            fields[field] = [parse_text(name, each) for each in value]
        else:
            fields[field] = _parse_value(name, field, text)
    fields |= hidden
    for name, value in unread.items():
        for field in _implied_visibility_fields(name, value):
            if field not in fields:
                raise BadInput(
                    f"{name[:50]!r} seems meant to hide it, but is not read. Use a field named {field}."
                )
    return fields


def read_meta_tags(meta: Mapping[str, str]) -> dict[str, Any]:
    """Reads a page's audience and status, ignoring unrelated values such as `audience: families`."""
    return read_fields(
        {name: meta[name] for name in META_FIELDS if _is_visibility_value(name, meta.get(name, ""))}
    )


def _is_visibility_value(name: str, text: str) -> bool:
    """Whether a value is valid or resembles one that hides a page. A misspelt one is then rejected."""
    hiding = [word for word, value in _CHOICES[name].items() if value not in ("visitor", "published")]
    words = normalize_header(text).split("_")
    return normalize_header(text) in _CHOICES[name] or any(
        resembles(word, each) for word in words for each in hiding
    )


def _implied_visibility_fields(name: str, value: object) -> Iterator[str]:
    """The fields that an unread one may stand for, as in `tags: [internal]` or `is_draft: yes`."""
    if isinstance(value, dict):
        for inner_name, inner in value.items():
            if (field := field_for_name(inner_name)) in ("audience", "status"):
                yield field
            yield from _implied_visibility_fields(inner_name, inner)
    elif isinstance(value, list):
        for each in value:
            yield from _implied_visibility_fields(name, each)
    elif (word := normalize_header(str(value))) in _HIDING_WORDS:
        yield _HIDING_WORDS[word]
    elif word in _YES_OR_NO:
        for switch, (hiding_answer, field, _) in VISIBILITY_FLAGS.items():
            named = any(resembles(part, switch) for part in normalize_header(name).split("_"))
            if named and _YES_OR_NO[word] == hiding_answer:
                yield field


def parse_text(name: str, value: object) -> str:
    if isinstance(value, list) and not any(isinstance(each, list | dict) for each in value):
        return "\n".join(parse_text(name, each) for each in value)
    if isinstance(value, list | dict):
        raise BadInput(f"{name} must be text, not nested data.")
    text = "" if value is None else normalize_text(str(value))
    if _FAILED_FORMULA.fullmatch(text):
        raise BadInput(f"{name} is {text}: its formula has no result. Fix it, or calculate and save again.")
    return text


def _parse_value(name: str, field: str, text: str) -> object:
    if field in _CHOICES:
        return _parse_choice(name, text, _CHOICES[field])
    match field:
        case "id":
            return re.sub(r"^(\d+)\.0$", r"\1", text)  # Exports write 12 as 12.0.
        case "title":
            return " ".join(text.split())
        case "questions":
            return re.split(r"[\n|]|(?<=\?)\s*[;,]", text)
        case _ if field in DATE_FIELDS:
            return parse_date(name, text)
    return text


def _parse_choice(name: str, text: str, choices: Mapping[str, T]) -> T:
    if normalize_header(text) not in choices:
        raise BadInput(f"{name} is {text[:50]!r}, but must be one of: {', '.join(choices)}.")
    return choices[normalize_header(text)]
