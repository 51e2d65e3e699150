"""Who and what is taken, a minute at a time, from bookings and sessions as the API shows them.

It reads no occupancies and shares no code with the engine.
"""

from collections import Counter, defaultdict
from datetime import datetime


def minute(moment):
    return int(datetime.fromisoformat(str(moment)).timestamp()) // 60


def _with_buffers(item, service):
    before = service.get("travel_minutes", 0) + service.get("buffer_before", 0)
    return set(range(minute(item["start"]) - before, minute(item["end"]) + service.get("buffer_after", 0)))


def _lines(bookings, terms):
    for booking in bookings:
        if booking["status"] not in ("cancelled", "no_show") and not booking["session_id"]:
            yield from (
                (booking["id"], line, terms[booking["id"]][line["service"]]) for line in booking["lines"]
            )


def people_with_two_things_at_once(bookings, sessions, terms):
    """`terms` has, for each booking, the services as they were when it was made."""
    taken = defaultdict(set)
    for key, line, service in _lines(bookings, terms):
        pause = service.get("processing", {"after": 0, "minutes": 0})
        rests = minute(line["start"]) + pause["after"]
        taken[line["calendar_id"], key] |= _with_buffers(line, service) - {
            *range(rests, rests + pause["minutes"])
        }
    for session in sessions:
        taken[session["calendar_id"], session["id"]] = _with_buffers(session, {})
    load = Counter((person, each) for (person, _), minutes in taken.items() for each in minutes)
    return {person for (person, _), things in load.items() if things > 1}


def resource_use(bookings, sessions, terms, services, now):
    """For each booking and session, the (resource, minute) pairs that it still needs, by `services`."""
    holders = [
        *_lines(bookings, terms),
        *((each["id"], each, services[each["service"]]) for each in sessions),
    ]
    use = defaultdict(set)
    for key, item, service in holders:
        needs = services[item["service"]].get("needs", ())
        use[key] |= {(need, each) for need in needs for each in _with_buffers(item, service) if each >= now}
    return use


def oversold(uses, counts):
    """The (resource, minute) pairs that are needed more often than there are units."""
    return {
        pair
        for pair, needed in Counter(pair for use in uses for pair in use).items()
        if needed > counts[pair[0]]
    }
