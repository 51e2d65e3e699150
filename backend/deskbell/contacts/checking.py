"""Checks on the contact details that visitors type."""

import phonenumbers
from rapidfuzz.distance import OSA

_COUNTRIES = ("fr", "de", "es", "it", "ca", "be", "ch", "se", "ie", "in", "nl", "dk", "at", "co.in", "co.jp")
# Near neighbours that are real (ymail.com, mail.com) must be here too, or they would be taken for slips.
_COMMON_DOMAINS = (
    "gmail.com", "hotmail.com", "outlook.com", "yahoo.com", "icloud.com", "googlemail.com", "protonmail.com",
    "hotmail.co.uk", "yahoo.co.uk", "btinternet.com", "comcast.net", "verizon.net", "t-online.de",
    "orange.fr", "ymail.com", "mail.com", "email.com", "proton.me", "protonmail.ch", "live.com", "aol.com",
    *(f"{provider}.{country}" for provider in ("hotmail", "outlook", "yahoo") for country in _COUNTRIES),
)  # fmt: skip


def likely_meant(email: str) -> str | None:
    """The address with a slip in a common domain put right, if it seems to have one."""
    local, _, domain = email.rpartition("@")
    if domain in _COMMON_DOMAINS:
        return None
    for common in _COMMON_DOMAINS:
        if len(common) > 8 and OSA.distance(domain, common, score_cutoff=1) == 1:
            return f"{local}@{common}"
    return None


def _region_of(locale: str) -> str | None:
    return locale.rpartition("-")[2] if "-" in locale else None


def example_phone(locale: str) -> str:
    """As people in the locale's country write one."""
    number = phonenumbers.example_number_for_type(_region_of(locale), phonenumbers.PhoneNumberType.MOBILE)
    return (
        phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
        if number
        else "+1 201 555 0123"
    )


def usable_phone(heard: str, locale: str) -> str | None:
    """In international form. A number without a country code is taken to be from the locale's country."""
    try:
        number = phonenumbers.parse(heard, _region_of(locale))
    except phonenumbers.NumberParseException:
        number = None
    if number and phonenumbers.is_valid_number(number):
        return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL)
    # The locale says little about where a visitor's phone is from, and a person will dial it, not a machine.
    return heard.strip() if 7 <= sum(map(str.isdigit, heard)) <= 15 and len(heard) <= 40 else None
