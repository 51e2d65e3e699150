"""Proposes calls for the days and times that a message names."""

from collections.abc import Iterator, Sequence

from deskbell.flows import calls, wishes
from deskbell.flows.proposing_services import pick
from deskbell.flows.state import Flow
from deskbell.flows.template import Step
from deskbell.tools.registry import Call
from deskbell.understanding.reading import Reading


def _asks_for_a_time(reading: Reading) -> bool:
    when = reading.when
    only_an_hour = when and when.times and not (when.dates or when.weekdays or reading.option)
    return bool(reading.corrects or reading.intent in ("book", "reschedule") or only_an_hour)


def time_calls(flow: Flow, asked: Step | None, reading: Reading) -> Iterator[Call]:
    offered = flow.state.offered if asked and asked.kind == "slots" else ()
    if asked and asked.kind == "choice" and flow.state.wish.dates and not _asks_for_a_time(reading):
        return  # "In a day or two" and "since Monday" are about the trouble, not about the visit.
    if start := pick(offered, reading.ordinal) or _pointed_at(flow, reading, offered):
        yield calls.SelectSlot(start)
    elif reading.follows_on and not reading.when and flow.bookings and not flow.state.change:
        yield calls.NoteWish(wishes.exactly(flow.bookings[-1].end.astimezone(flow.zone)))
    elif reading.when and not (reading.intent == "yes" and asked and asked.kind == "confirm"):
        yield calls.NoteWish(reading.when)
    elif reading.intent == "yes" and len(offered) == 1:
        yield calls.SelectSlot(offered[0])
    elif reading.intent == "no" and offered and "when" not in reading.wrong:
        yield calls.Revise("when")


def _pointed_at(flow: Flow, reading: Reading, offered: Sequence[int]) -> int | None:
    """ "The afternoon one". A class or an arrival window is also chosen by what only one on screen fits."""
    when = reading.when
    if not when or when.doubtful or when.shift or reading.question or not (when.dates or when.times):
        return None
    is_a_window = flow.arrival_window and any((b - a) == flow.arrival_window for a, b in when.times)
    if not (reading.points or is_a_window or (flow.is_class and wishes.one_day(when))):
        return None
    fitting = [each for each in offered if wishes.fits(when, flow.local(each))]
    return fitting[0] if len(fitting) == 1 else None
