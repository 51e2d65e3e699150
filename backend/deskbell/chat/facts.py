"""Answers from the business's live settings. A template's starter values are never quoted."""

from collections.abc import Sequence
from datetime import date, timedelta

from deskbell.chat.service_facts import MOST_LISTED, describe_services, state_services, state_whether_remote
from deskbell.conversations.wording import Wording
from deskbell.flows.address import area_in_words, in_service_area
from deskbell.tenants.business import Business
from deskbell.tenants.profile import Service
from deskbell.understanding.commands import Ask
from deskbell.understanding.context import DateRange, Topic

MOST_PLACES = 50
NOTICE_OF_CHANGES = timedelta(days=14)


def state_facts(
    business: Business, words: Wording, ask: Ask, services: Sequence[Service], today: date, *, is_known: bool
) -> str | None:
    """`services` are the ones that the question is about. None if the settings do not say."""
    area = business.profile.service_area
    if ask.place and area and "service_area" in ask.topics:
        if in_service_area(f" {ask.place}", area):
            return words("fact_covered", place=ask.place)
        return (
            None
            if is_known
            else words("fact_not_covered", place=ask.place, area=area_in_words(area, words, MOST_PLACES))
        )
    facts = (_fact(business, words, topic, ask, services, today) for topic in ask.topics)
    return "\n".join(dict.fromkeys(filter(None, facts))) or None


def _fact(
    business: Business,
    words: Wording,
    topic: Topic,
    ask: Ask,
    services: Sequence[Service],
    today: date,
) -> str | None:
    profile = business.profile
    match topic:
        case "hours" if not business.starter_hours:
            return _hours(business, words, ask.dates, today)
        case "address" if profile.address:
            return words("fact_address", address=profile.address)
        case "phone" if profile.phone:
            return words("fact_phone", phone=profile.phone)
        case "service_area" if profile.service_area:
            return words("fact_service_area", area=area_in_words(profile.service_area, words, MOST_PLACES))
        case "price" | "duration" | "services" if not business.starter_services:
            return state_services(business, words, topic, ask, services)
        case "offered" | "details" if services:
            return describe_services(business, words, services)
        case "remote":
            return state_whether_remote(business, words, services)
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
