"""What the services are, cost and take, in words."""

from collections.abc import Sequence

from deskbell.conversations.wording import Wording
from deskbell.flows.describing import terms_by_person
from deskbell.scheduling.needs import total_price
from deskbell.tenants.business import Business
from deskbell.tenants.languages import Language
from deskbell.tenants.profile import Service
from deskbell.understanding.commands import Ask
from deskbell.understanding.context import Topic

MOST_LISTED = 12


def state_services(
    business: Business, words: Wording, topic: Topic, ask: Ask, services: Sequence[Service]
) -> str:
    if topic == "services" and (classes := _classes_on(business, words, ask, services)):
        return classes
    if len(services) == 1:
        return _one_service(business, words, services[0])
    if ask.together and not any(each.seats for each in services):
        return _together(business, words, services)
    return _menu(business, words, services or list(business.services.values()))


def state_whether_remote(business: Business, words: Wording, services: Sequence[Service]) -> str | None:
    """Only where some service is remote: elsewhere "can I do it online?" is about something else."""
    offered = [*business.services.values()]
    if business.starter_services or not any(each.remote for each in offered):
        return None
    ways = {"fact_remote": True, "fact_in_person": False}
    names = {
        line: [s.name for s in services or offered if s.remote == remote] for line, remote in ways.items()
    }
    return "\n".join(
        words(line, service=words.listed(own[:MOST_LISTED])) for line, own in names.items() if own
    )


def describe_services(business: Business, words: Wording, services: Sequence[Service]) -> str | None:
    """In the owner's words, with length and price."""
    if business.starter_services:
        return None
    return "\n".join(
        " ".join(filter(None, [_one_service(business, words, each), each.description]))
        for each in services[:MOST_LISTED]
    )


def _classes_on(business: Business, words: Wording, ask: Ask, services: Sequence[Service]) -> str | None:
    """From the weekly timetable, for a question about one day."""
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


def _terms(business: Business, service: Service) -> list[Service]:
    return [service.by(each.key) for each in business.calendars_for(service)] or [service]


def _one_service(business: Business, words: Wording, service: Service) -> str:
    labels, terms = business.labels_in(words.language), _terms(business, service)[0]
    paid = "fact_class" if service.seats else "fact_service"
    line = paid if terms.price else "fact_service_on_request" if terms.price is None else "fact_service_free"
    price = labels.price(terms.price, business.profile.currency)
    said = terms_by_person(business, words, service) or words(
        line, service=service.name, duration=labels.duration(terms.minutes), price=price
    )
    return (
        f"{said} {words('fact_timetable', times=', '.join(timetable_of(business, service, words.language)))}"
        if service.timetable
        else said
    )


def timetable_of(business: Business, service: Service, language: Language = "en") -> list[str]:
    labels = business.labels_in(language)
    times = sorted((day, entry.when.minutes) for entry in service.timetable for day in entry.when.weekdays)
    return [f"{labels.weekday(day)} {labels.minute_of_day(at)}" for day, at in times]


def least_terms(business: Business, words: Wording, services: Sequence[Service]) -> tuple[str, str]:
    """The length and the price of them all, each with a "from" if it depends on the person."""
    labels, terms = business.labels_in(words.language), [_terms(business, service) for service in services]
    lengths = [{each.minutes for each in own} for own in terms]
    prices = [{each.price for each in own} for own in terms]
    total = total_price([min((each for each in own if each is not None), default=None) for own in prices], 1)
    length, price = labels.duration(sum(map(min, lengths))), labels.price(total, business.profile.currency)
    return (
        words("fact_from", least=length) if any(len(own) > 1 for own in lengths) else length,
        words("fact_from", least=price) if total and any(len(own) > 1 for own in prices) else price,
    )


def _together(business: Business, words: Wording, services: Sequence[Service]) -> str:
    duration, price = least_terms(business, words, services)
    each = (_one_service(business, words, service) for service in services[:MOST_LISTED])
    return "\n".join([*each, words("fact_together", duration=duration, price=price)])


def _menu(business: Business, words: Wording, services: Sequence[Service]) -> str:
    lines = [
        " · ".join(
            filter(
                None,
                [
                    each.name,
                    *least_terms(business, words, [each]),
                    ", ".join(timetable_of(business, each, words.language)),
                ],
            )
        )
        for each in services[:MOST_LISTED]
    ]
    if len(services) > MOST_LISTED:
        lines.append(words("fact_more", count=len(services) - MOST_LISTED))
    return words("fact_services", services="\n".join(lines))
