"""Cleaning and formatting text, and validating email addresses."""

import re
from collections.abc import Sequence

from email_validator import EmailNotValidError, validate_email

from deskbell.infra.codec import ValidatedStr

# PostgreSQL cannot store NUL, and the direction overrides can make a line read as something it is not.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


def strip_unprintable(text: str) -> str:
    return _UNPRINTABLE.sub("", text).strip()


def one_line(text: str) -> str:
    return " ".join(strip_unprintable(text).split())


def truncate(text: str, length: int) -> str:
    line = one_line(text)
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def join_words(items: Sequence[str], last: str = "and") -> str:
    """Joins items as a sentence does: "a, b and c"."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def uncapitalize(title: str) -> str:
    """Lowercases the first letter, unless the word is a name such as "API" or "GitHub"."""
    first = title.partition(" ")[0]
    return title[0].lower() + title[1:] if first.istitle() else title


def normalize_email(text: str) -> str | None:
    if len(text) > 254:
        return None
    try:
        return validate_email(text, check_deliverability=False, test_environment=True).normalized
    except EmailNotValidError:
        return None


class EmailAddress(ValidatedStr):
    @staticmethod
    def check(text: str) -> str:
        if address := normalize_email(text):
            return address
        raise ValueError(f"{truncate(text, 60)!r} is not an email address")
