"""What is free, spelled out a minute and a person at a time. It shares no code with the engine."""

from datetime import datetime, time, timedelta
from itertools import product


def minutes_in(spans):
    return {minute for start, end in spans for minute in range(start, end)}


class Model:
    def __init__(self, business):
        self.business, self.profile, self.zone = business, business.profile, business.zone
        self.busy, self.outside, self.bookings = {}, {}, []

    def date_of(self, minute):
        return datetime.fromtimestamp(minute * 60, self.zone).date()

    def at(self, day, minutes=0):
        return int((datetime.combine(day, time(), self.zone) + timedelta(minutes=minutes)).timestamp()) // 60

    def periods(self, person, dates):
        for day in (dates[0] + timedelta(days=offset) for offset in range(-2, len(dates) + 2)):
            override = self.profile.overrides.days.get(day)
            hours = (person.hours or self.business.hours).days[day.weekday()]
            if override is not None and person.hours:
                hours = [(max(a, c), min(b, d)) for a, b in hours for c, d in override]
            elif override is not None:
                hours = override
            yield from ((self.at(day, opens), self.at(day, closes)) for opens, closes in hours)

    def working(self, person, dates):
        off = [
            [int(edge.replace(tzinfo=self.zone).timestamp()) // 60 for edge in (each.start, each.end)]
            for each in person.time_off
        ]
        return minutes_in(self.periods(person, dates)) - minutes_in(off)

    def under_cap(self, capped, start, bookings):
        day, others = self.date_of(start), [self.date_of(each["start"]) for each in bookings]
        same_week = [other for other in others if other.isocalendar()[:2] == day.isocalendar()[:2]]
        return others.count(day) < (capped.max_per_day or 999) and len(same_week) < (
            capped.max_per_week or 999
        )

    def needs(self, services, team, start):
        """The minutes of work and of being taken for each person, and those taken for each resource."""
        work, taken, resources = {}, {}, {}
        for service, calendar in zip(services, team, strict=True):
            own = {terms.staff: terms.minutes for terms in service.by_staff}
            end, leaves = start + own.get(calendar.key, service.minutes), start - service.travel_minutes
            whole = set(range(leaves - service.buffer_before, end + service.buffer_after))
            pause = service.processing
            free = range(start + pause.after, start + pause.after + pause.minutes) if pause else ()
            work.setdefault(calendar, set()).update(range(leaves, end))
            taken.setdefault(calendar, set()).update(whole.difference(free))
            for need in service.needs:
                resources.setdefault(need, set()).update(whole)
            start = end
        return work, taken, resources

    def allows(self, services, team, start, working):
        work, taken, resources = self.needs(services, team, start)
        units = self.business.resource_units
        return (
            all(minutes <= working[calendar] for calendar, minutes in work.items())
            and all(minutes.isdisjoint(self.busy.get(each.id, ())) for each, minutes in taken.items())
            and all(minutes.isdisjoint(self.outside.get(each.id, ())) for each, minutes in taken.items())
            and all(
                any(minutes.isdisjoint(self.busy.get(unit, ())) for unit in units[need])
                for need, minutes in resources.items()
            )
            and self.under_cap(self.profile.booking, start, self.bookings)
            and all(
                self.under_cap(each, start, [b for b in self.bookings if each.key in b["services"]])
                for each in services
            )
            and all(
                self.under_cap(each.person, start, [b for b in self.bookings if each.key in b["staff"]])
                for each in team
            )
        )

    def offers(self, services, dates, now):
        """For each time on offer, every start and team that would serve it."""
        rules, window, found = self.profile.booking, services[0].arrival_window, {}
        working = {each: self.working(each.person, dates) for each in self.business.calendars}
        able = [[c for c in self.business.calendars if c.key in (s.staff or [c.key])] for s in services]
        for team in product(*able):
            for opens, closes in self.periods(team[0].person, dates):
                for named in range(opens, closes, window or rules.step_minutes):
                    if (
                        self.date_of(named) in dates
                        and named >= now.timestamp() / 60 + rules.notice_hours * 60
                    ):
                        for start in range(named, named + (window or 1), rules.step_minutes):
                            if self.allows(services, team, start, working):
                                found.setdefault(named, set()).add((start, team))
        return found
