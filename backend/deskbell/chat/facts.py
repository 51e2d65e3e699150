"""Answers from the business's live settings. A template's starter values are never quoted."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from deskbell.chat.service_facts import MOST_LISTED, state_services
from deskbell.conversations.wording import Wording
from deskbell.flows.address import area_in_words, in_service_area
from deskbell.tenants.business import Business
from deskbell.tenants.profile import Service
from deskbell.understanding.reading import DateRange, Reading, Topic

MOST_PLACES = 50
NOTICE_OF_CHANGES = timedelta(days=14)
LONGEST_QUESTION = 300

_COVERS = re.compile(
    r"\b(?:you|u)(?: guys| also| still)? "
    r"(?:cover|serve|service|(?:come|go|travel)(?: out)? to|(?:work|operate) in) "
    r"(?P<place>\w(?:[\w '’-]|(?<=\bSt)\.){1,60}?)(?: at all| too| as well)?(?:[?,!]|(?<!\bSt)\.|$)",
    re.IGNORECASE,
)


def state_facts(
    business: Business, words: Wording, reading: Reading, services: Sequence[Service], today: date
) -> str | None:
    """`services` are the ones that the question is about. None if the settings do not say."""
    facts = (_fact(business, words, topic, reading, services, today) for topic in reading.topics)
    return "\n".join(dict.fromkeys(filter(None, facts))) or None


def state_coverage(business: Business, words: Wording, question: str, *, known: bool) -> str | None:
    """For "do you cover Saint Paul?". `known`: the knowledge has an answer, as to "do you cover parts?"."""
    area, asked = business.profile.service_area, _COVERS.search(question[:LONGEST_QUESTION])
    if not area or not asked:
        return None
    place = asked["place"].strip()
    if in_service_area(f" {place}", area):
        return words("fact_covered", place=place)
    if known or not (place[0].isupper() or any(map(str.isdigit, place))):
        return None
    return words("fact_not_covered", place=place, area=area_in_words(area, words, MOST_PLACES))


def _fact(
    business: Business,
    words: Wording,
    topic: Topic,
    reading: Reading,
    services: Sequence[Service],
    today: date,
) -> str | None:
    profile = business.profile
    match topic:
        case "hours" if not business.starter_hours:
            return _hours(business, words, reading.question_dates, today)
        case "address" if profile.address:
            return words("fact_address", address=profile.address)
        case "phone" if profile.phone:
            return words("fact_phone", phone=profile.phone)
        case "service_area" if profile.service_area:
            return words("fact_service_area", area=area_in_words(profile.service_area, words, MOST_PLACES))
        case "price" | "duration" | "services" if not business.starter_services:
            return state_services(business, words, topic, reading, services)
        case "staff":
            able = business.calendars_for(services[0]) if len(services) == 1 else business.calendars
            names = [calendar.name for calendar in able if calendar.name]
            return words("fact_staff", staff=words.listed(names[:30], "or")) if names else None
    return None


def _hours(business: Business, words: Wording, days: DateRange | None, today: date) -> str:
    labels = business.labels_in(words.language)
    if days and days[0] == days[1]:
        periods, day = business.hours_on(days[0]), labels.relative_day(days[0], today)
        return words("fact_open_on" if periods else "fact_closed_on", day=day, hours=labels.periods(periods))
    first, last = days or (today, today + NOTICE_OF_CHANGES)
    if days and (last - first).days < 7:
        usual, dates = [], [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
    else:
        usual, dates = labels.week(business.hours), sorted(business.profile.overrides.days)
    special = [
        (labels.short_day(day), labels.periods(business.hours_on(day)))
        for day in dates
        if first <= day <= last
    ]
    lines = (words("fact_hours_on", day=day, hours=hours) for day, hours in usual + special[:MOST_LISTED])
    return words("fact_hours", hours="\n".join(lines))
