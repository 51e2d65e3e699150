"""Finding substitutes for a teacher's classes."""

from uuid import UUID

from msgspec import Struct

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import writes
from deskbell.copilot.results import Change, Result
from deskbell.copilot.tools.bookings import how_told, service_for
from deskbell.copilot.tools.diary import Name, Stretch
from deskbell.copilot.tools.naming import person_named
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import counted
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.classes import Session, find_sessions
from deskbell.scheduling.service import BookingService
from deskbell.scheduling.spans import merged, minute_of
from deskbell.scheduling.working import own_hours, working_periods
from deskbell.tenants.business import Business, Calendar

_TO_COME = """NOT s.cancelled AND s.calendar_id = $2 AND s.starts_at > $1 AND s.starts_at < $4
              AND s.starts_at + s.minutes * interval '1 minute' > $3"""


class Covered(Struct, frozen=True):
    covered: list[UUID]
    not_covered: list[UUID]
    shown: list[UUID]
    """The bookings that changed, by which erasing a customer finds this result."""


class CoverClasses(Stretch, frozen=True, tag="cover_classes"):
    """Gives staff's classes to `to` or another teacher who is free, and emails those who are coming."""

    label = "Find substitutes for classes"
    needs_one_of = ("staff",)
    to: Name | None = None
    tell_customers: bool = True


async def classes_in(caller: Caller, tx: Transaction, call: CoverClasses) -> list[Session]:
    if not call.staff:
        raise BadInput("Say whose classes need a substitute.")
    away = person_named(caller.business, call.staff)
    return await find_sessions(tx, caller.business, caller.now, _TO_COME, away.id, *call.edges(caller))


def _is_at_work(business: Business, teacher: Calendar, session: Session) -> bool:
    """A class may lie outside the opening hours, so only hours of their own rule someone out."""
    if (hours := own_hours(teacher)) is None:
        return True
    periods = merged(working_periods(business, hours, (session.start.date(), session.end.date())))
    return any(a <= minute_of(session.start) and minute_of(session.end) <= b for a, b in periods)


async def _cover(service: BookingService, session: Session, to: str | None) -> tuple[Calendar, list[Booking]]:
    """Only an owner's own choice may be someone who does not teach it, or is outside their hours."""
    business = service.business
    able = business.calendars_for(business.service(session.service))
    teachers = [person_named(business, to)] if to else [x for x in able if _is_at_work(business, x, session)]
    for teacher in teachers:
        if teacher.key and teacher.id != session.calendar_id:
            try:
                return teacher, await service.substitute(session.id, teacher.key)
            except Conflict:
                if to:
                    raise
    raise Conflict("Nobody else is free then." if len(able) > 1 else "Nobody else teaches it.")


@writes(CoverClasses, Covered)
async def cover_classes(caller: Caller, call: CoverClasses) -> Result:
    service = await service_for(caller, notify=call.tell_customers)
    business, done, changes = service.business, Covered([], [], []), list[Change]()
    for session in await classes_in(caller, caller.tx, call):
        subject = f"{session.service_name}, {business.labels.short_moment(session.start)}"
        try:
            teacher, seats = await _cover(service, session, call.to)
        except Conflict as refusal:
            done.not_covered.append(session.id)
            changes.append(Change(subject, f"Has no substitute, and stays as it is. {refusal}", warns=True))
            continue
        done.covered.append(session.id)
        changes.append(Change(subject, "With", session.staff_name, teacher.name))
        for seat in seats:
            done.shown.append(seat.id)
            changes.append(Change(subject, seat.name, after=how_told(service, seat)))
    total = counted(len(done.covered) + len(done.not_covered), "class session")
    return Result(f"Found a substitute for {len(done.covered)} of {total}.", done, changes=tuple(changes))


TOOLS = (cover_classes,)
