"""Settings that work, but can be read in two ways: a name on two services, and hours that overlap.

Release 0.1.0 let them be saved. So only new ones are refused, and an old one holds up no other change.
"""

import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

from msgspec import Struct

from deskbell.infra.text import one_line
from deskbell.infra.yaml_file import Place
from deskbell.tenants.hours import DAY, WEEKDAYS, Periods, Week, written_periods
from deskbell.tenants.profile import Person, Profile, Service


class Ambiguity(Struct, frozen=True):
    identity: Hashable
    """The same for as long as it is left as it is."""
    problem: str
    place: Place


def ambiguities(
    profile: Profile, staff: Iterable[Person], services: Iterable[Service]
) -> Iterator[Ambiguity]:
    yield from _shared_names(services)
    yield from _overlaps_in_week(profile.hours, None, ("hours",))
    for index, person in enumerate(staff):
        yield from _overlaps_in_week(person.hours, person.key, ("staff", index, "hours"))
    for day, periods in profile.overrides.days.items():
        for problem in _overlaps_in_day(periods, str(day)):
            yield Ambiguity(problem, problem, ("overrides",))


def _shared_names(services: Iterable[Service]) -> Iterator[Ambiguity]:
    seen: set[str] = set()
    for index, service in enumerate(services):
        name = one_line(unicodedata.normalize("NFKC", service.name)).casefold()
        if name in seen:
            problem = f"there is already a service called “{one_line(service.name)}”"
            yield Ambiguity((name, service.key), problem, ("services", index, "name"))
        seen.add(name)


def _overlaps_in_day(periods: Periods, day: str) -> Iterator[str]:
    for first, second in combinations(sorted(periods), 2):
        if second[0] < first[1]:
            yield f"on {day}, {' overlaps '.join(written_periods((first, second)))}"


def _overlaps_in_week(week: Week | None, whose: str | None, place: Place) -> Iterator[Ambiguity]:
    days = week.days if week else ()
    for number, periods in enumerate(days):
        day = WEEKDAYS[number].title()
        overnight = [
            f"on {day}, {' overlaps the night before, '.join(written_periods((period, night)))}"
            for night in days[number - 1]
            for period in periods
            if period[0] < night[1] - DAY
        ]
        for problem in (*_overlaps_in_day(periods, day), *overnight):
            yield Ambiguity((whose, problem), problem, place)
