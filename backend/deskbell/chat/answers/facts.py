"""Answers from the business's settings: hours, address, service area, services and prices."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from deskbell.availability.spans import to_minute
from deskbell.availability.visits import total_price
from deskbell.conversations.wording import Wording
from deskbell.flows.descriptions import describe_staff_terms
from deskbell.flows.service_area import describe_service_area, is_in_service_area
from deskbell.flows.state import Flow
from deskbell.tenants.business import Business
from deskbell.tenants.labels import Language
from deskbell.tenants.services_and_staff import Service
from deskbell.understanding.commands import Ask
from deskbell.understanding.context import DateRange, Topic

MAX_LISTED_PLACES = 50
SPECIAL_HOURS_LOOKAHEAD = timedelta(days=14)

MAX_LISTED_ITEMS = 12


def describe_facts(
    flow: Flow, ask: Ask, services: Sequence[Service], now: datetime, *, is_known: bool
) -> str | None:
    """Answers a question about these services, or the business. None if the settings do not say."""
    words = flow.words
    business, area = flow.business, flow.business.profile.service_area
    if ask.place and area and "service_area" in ask.topics:
        if is_in_service_area(f" {ask.place}", area):
            return words("fact_covered", place=ask.place)
        places = describe_service_area(area, words, MAX_LISTED_PLACES)
        return None if is_known else words("fact_not_covered", place=ask.place, area=places)
    facts = {topic: _describe_topic(flow, topic, ask, services, now) for topic in ask.topics}
    text = "\n".join(dict.fromkeys(filter(None, facts.values())))
    timetables = (format_timetable(business, each, words.language) for each in business.services.values())
    if facts.get("hours") or any(lesson in text for timetable in timetables for lesson in timetable):
        # Weekly times are not converted: the gap between two zones changes, and the days would shift.
        noon = datetime.combine(ask.dates[0] if ask.dates else business.today(now), time(12), business.zone)
        if flow.zones_differ(to_minute(noon)):
            return f"{text}\n{words('times_zone', zone=flow.labels.zone(noon))}"
    return text or None


def _describe_topic(
    flow: Flow, topic: Topic, ask: Ask, services: Sequence[Service], now: datetime
) -> str | None:
    words = flow.words
    business, profile = flow.business, flow.business.profile
    match topic:
        case "hours" if not business.starter_hours:
            return _describe_hours(flow, ask.dates, now)
        case "address" if profile.address:
            return words("fact_address", address=profile.address)
        case "phone" if profile.phone:
            return words("fact_phone", phone=profile.phone)
        case "service_area" if profile.service_area:
            places = describe_service_area(profile.service_area, words, MAX_LISTED_PLACES)
            return words("fact_service_area", area=places)
        case "price" | "duration" | "services" if not business.starter_services:
            return _describe_services(business, words, topic, ask, services)
        case "offered" | "details" if services:
            return _describe_service_details(business, words, services)
        case "remote":
            return _describe_remote_services(business, words, services)
        case "staff":
            able = business.calendars_for(services[0]) if len(services) == 1 else business.calendars
            names = [calendar.name for calendar in able if calendar.name]
            return words("fact_staff", staff=words.format_list(names[:30], "or")) if names else None
    return None


def _describe_hours(flow: Flow, days: DateRange | None, now: datetime) -> str:
    words = flow.words
    business, labels = flow.business, flow.labels
    today = flow.business.today(now)
    if days and days[0] == days[1]:
        periods = business.hours_on(days[0])
        share_the_date = now.astimezone(flow.visitor_zone).date() == today
        day = labels.relative_day(days[0], today) if share_the_date else labels.on_day(days[0])
        return words("fact_open_on" if periods else "fact_closed_on", day=day, hours=labels.periods(periods))
    first, last = days or (today, today + SPECIAL_HOURS_LOOKAHEAD)
    if days and (last - first).days < 7:
        usual = []
        dates = [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
    else:
        usual = labels.week(business.hours)
        dates = sorted(business.profile.overrides.days)
    special = [
        (labels.short_day(day), labels.periods(business.hours_on(day)))
        for day in dates
        if first <= day <= last
    ]
    lines = (
        words("fact_hours_on", day=day, hours=hours) for day, hours in usual + special[:MAX_LISTED_ITEMS]
    )
    return words("fact_hours", hours="\n".join(lines))


def _describe_services(
    business: Business, words: Wording, topic: Topic, ask: Ask, services: Sequence[Service]
) -> str:
    if topic == "services" and (classes := _describe_classes(business, words, ask, services)):
        return classes
    if len(services) == 1:
        return _describe_service(business, words, services[0])
    if ask.together and not any(each.seats for each in services):
        return _describe_combined_services(business, words, services)
    return _describe_menu(business, words, services or list(business.services.values()))


def _describe_remote_services(business: Business, words: Wording, services: Sequence[Service]) -> str | None:
    """Says which services are remote. None if none is, since the question then means something else."""
    offered = [*business.services.values()]
    if business.starter_services or not any(each.remote for each in offered):
        return None
    ways = {"fact_remote": True, "fact_in_person": False}
    names = {
        line: [s.name for s in services or offered if s.remote == remote] for line, remote in ways.items()
    }
    return "\n".join(
        words(line, service=words.format_list(own[:MAX_LISTED_ITEMS])) for line, own in names.items() if own
    )


def _describe_service_details(business: Business, words: Wording, services: Sequence[Service]) -> str | None:
    """Each service's length and price, and the owner's description of it."""
    if business.starter_services:
        return None
    return "\n".join(
        " ".join(filter(None, [_describe_service(business, words, each), each.description]))
        for each in services[:MAX_LISTED_ITEMS]
    )


def _describe_classes(
    business: Business, words: Wording, ask: Ask, services: Sequence[Service]
) -> str | None:
    """One day's classes, from the weekly timetable."""
    if not (days := ask.dates) or days[0] != days[1]:
        return None
    labels = business.labels_in(words.language)
    lessons = sorted(
        (entry.when.minutes, service.name)
        for service in services or business.services.values()
        for entry in service.timetable
        if days[0].weekday() in entry.when.weekdays
    )
    day = labels.weekday(days[0].weekday())
    listed = "\n".join(f"{day} {labels.minute_of_day(at)} · {name}" for at, name in lessons)
    return words("fact_classes", classes=listed) if lessons else None


def _service_terms(business: Business, service: Service) -> list[Service]:
    return [service.for_staff(each.key) for each in business.calendars_for(service)] or [service]


def _describe_service(business: Business, words: Wording, service: Service) -> str:
    labels = business.labels_in(words.language)
    terms = _service_terms(business, service)[0]
    paid = "fact_class" if service.seats else "fact_service"
    line = paid if terms.price else "fact_service_on_request" if terms.price is None else "fact_service_free"
    price = labels.price(terms.price, business.profile.currency)
    text = describe_staff_terms(business, words, service) or words(
        line, service=service.name, duration=labels.duration(terms.minutes), price=price
    )
    times = ", ".join(format_timetable(business, service, words.language))
    return f"{text} {words('fact_timetable', times=times)}" if service.timetable else text


def format_timetable(business: Business, service: Service, language: Language = "en") -> list[str]:
    labels = business.labels_in(language)
    times = sorted((day, entry.when.minutes) for entry in service.timetable for day in entry.when.weekdays)
    return [f"{labels.weekday(day)} {labels.minute_of_day(at)}" for day, at in times]


def format_duration_and_price(
    business: Business, words: Wording, services: Sequence[Service]
) -> tuple[str, str]:
    """The length and the price of them all, each with a "from" if it depends on the person."""
    labels = business.labels_in(words.language)
    terms = [_service_terms(business, service) for service in services]
    lengths = [{each.minutes for each in own} for own in terms]
    prices = [{each.price for each in own} for own in terms]
    total = total_price([min((each for each in own if each is not None), default=None) for own in prices], 1)
    length = labels.duration(sum(map(min, lengths)))
    price = labels.price(total, business.profile.currency)
    return (
        words("fact_from", least=length) if any(len(own) > 1 for own in lengths) else length,
        words("fact_from", least=price) if total and any(len(own) > 1 for own in prices) else price,
    )


def _describe_combined_services(business: Business, words: Wording, services: Sequence[Service]) -> str:
    duration, price = format_duration_and_price(business, words, services)
    each = (_describe_service(business, words, service) for service in services[:MAX_LISTED_ITEMS])
    return "\n".join([*each, words("fact_together", duration=duration, price=price)])


def _describe_menu(business: Business, words: Wording, services: Sequence[Service]) -> str:
    lines = []
    for service in services[:MAX_LISTED_ITEMS]:
        duration, price = format_duration_and_price(business, words, [service])
        times = ", ".join(format_timetable(business, service, words.language))
        lines.append(" · ".join(filter(None, [service.name, duration, price, times])))
    if len(services) > MAX_LISTED_ITEMS:
        lines.append(words("fact_more", count=len(services) - MAX_LISTED_ITEMS))
    return words("fact_services", services="\n".join(lines))
