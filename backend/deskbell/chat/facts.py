"""Answers from the business's live settings. A template's starter values are never quoted."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from deskbell.chat.service_facts import (
    MOST_LISTED,
    describe_services,
    state_services,
    state_whether_remote,
    timetable_of,
)
from deskbell.conversations.wording import Wording
from deskbell.flows.address import area_in_words, in_service_area
from deskbell.flows.state import Flow
from deskbell.scheduling.spans import minute_of
from deskbell.tenants.profile import Service
from deskbell.understanding.commands import Ask
from deskbell.understanding.context import DateRange, Topic

MOST_PLACES = 50
NOTICE_OF_CHANGES = timedelta(days=14)


def state_facts(
    flow: Flow, words: Wording, ask: Ask, services: Sequence[Service], now: datetime, *, is_known: bool
) -> str | None:
    """`services` are the ones that the question is about. None if the settings do not say."""
    business, area = flow.business, flow.business.profile.service_area
    if ask.place and area and "service_area" in ask.topics:
        if in_service_area(f" {ask.place}", area):
            return words("fact_covered", place=ask.place)
        return (
            None
            if is_known
            else words("fact_not_covered", place=ask.place, area=area_in_words(area, words, MOST_PLACES))
        )
    facts = {topic: _fact(flow, words, topic, ask, services, now) for topic in ask.topics}
    said = "\n".join(dict.fromkeys(filter(None, facts.values())))
    lessons = (
        each
        for service in business.services.values()
        for each in timetable_of(business, service, words.language)
    )
    if facts.get("hours") or any(each in said for each in lessons):
        # Weekly times are not converted: the gap between two zones changes, and the days would shift.
        noon = datetime.combine(ask.dates[0] if ask.dates else business.today(now), time(12), business.zone)
        if flow.zones_differ(minute_of(noon)):
            return f"{said}\n{words('times_zone', zone=flow.labels.zone(noon))}"
    return said or None


def _fact(
    flow: Flow,
    words: Wording,
    topic: Topic,
    ask: Ask,
    services: Sequence[Service],
    now: datetime,
) -> str | None:
    business, profile = flow.business, flow.business.profile
    match topic:
        case "hours" if not business.starter_hours:
            return _hours(flow, words, ask.dates, now)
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


def _hours(flow: Flow, words: Wording, days: DateRange | None, now: datetime) -> str:
    business, labels, today = flow.business, flow.labels, flow.business.today(now)
    if days and days[0] == days[1]:
        periods, share_the_date = (
            business.hours_on(days[0]),
            now.astimezone(flow.visitor_zone).date() == today,
        )
        day = labels.relative_day(days[0], today) if share_the_date else labels.on_day(days[0])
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
