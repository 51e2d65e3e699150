"""The names that people give to an entry's fields in columns, JSON keys and front matter."""

from collections.abc import Mapping
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from deskbell.infra.errors import BadInput
from deskbell.infra.sheets.rows import check_width, keyword
from deskbell.knowledge.entry import Content

# Where a file has two names for one field, the earlier here wins.
_OTHER_NAMES = {
    "id": "id key entry_id article_id faq_id",
    "title": "question frage pregunta titel título titre heading term subject topic name",
    "body": "answer answers antwort respuesta réponse text content response reply definition description",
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
SWITCHES = {
    "draft": (True, "status", "draft"),
    **dict.fromkeys(["published", "publish"], (False, "status", "draft")),
    **dict.fromkeys(["hidden", "archived", "unpublished"], (True, "status", "unpublished")),
    **dict.fromkeys(["active", "enabled", "visible"], (False, "status", "unpublished")),
    **dict.fromkeys(
        ["internal", "internal_only", "staff_only", "private", "confidential"], (True, "audience", "internal")
    ),
    "public": (False, "audience", "internal"),
}
_FIELDS = {name: name for name in (*Content.__struct_fields__, *SWITCHES)} | {
    name: field for field, names in _OTHER_NAMES.items() for name in names.split()
}
_PREFERENCE = {name: place for place, name in enumerate(_FIELDS)}


def field_named(name: str) -> str | None:
    return _FIELDS.get(keyword(name))


def resembles(word: str, other: str) -> bool:
    return ratio(word, other) >= 80


@lru_cache(maxsize=64)
def match_names(names: tuple[str, ...]) -> Mapping[str, str]:
    """The field that each name stands for, leaving out the names that stand for none."""
    check_width(len(names))
    matched: dict[str, str] = {}
    for name in sorted(names, key=lambda name: _PREFERENCE.get(keyword(name), 0)):
        field = field_named(name)
        if field is None:
            # Passing over a misspelt "audience" would publish what it was meant to hide.
            for meant in ("audience", "status", "visibility"):
                if resembles(keyword(name), meant):
                    raise BadInput(f"Is {name!r} meant to be {meant!r}? Rename it either way.")
        elif field not in matched:
            matched[field] = name
        elif field in ("audience", "status") or keyword(name) == keyword(matched[field]):
            raise BadInput(f"Both {matched[field]!r} and {name!r} give the {field}. Keep one.")
        elif keyword(name) == "question":
            matched.setdefault("questions", name)
    return {name: field for field, name in matched.items()}
