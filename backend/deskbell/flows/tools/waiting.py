"""Joining the waitlist for times that others have booked."""

from deskbell.flows.calls import JoinWaitlist
from deskbell.flows.describing import when_in_words
from deskbell.flows.desk import Desk
from deskbell.flows.search import find_offer
from deskbell.flows.tools.starting import start_afresh
from deskbell.flows.tools.times import customer_of
from deskbell.infra.errors import Conflict
from deskbell.mail.outbox import can_send
from deskbell.scheduling.spans import minute_of
from deskbell.scheduling.tables import Wish
from deskbell.scheduling.waitlist import join
from deskbell.tools.registry import tool


@tool(JoinWaitlist, risk="medium")
async def join_waitlist(desk: Desk, call: JoinWaitlist) -> None:
    flow, words = desk.flow, desk.words
    offer = await find_offer(desk.tx, flow, desk.conversation, desk.now)
    if not offer.taken:
        return desk.remark("waitlist_not_needed" if offer.fits else "waitlist_pointless")
    first, last = offer.taken[0], offer.taken[-1]
    wanted = tuple(
        (
            str(part.service.key),
            next((each.key for each in part.calendars if each.key == flow.named_for(part.service)), None),
        )
        for part in flow.visit.parts
    )
    try:
        wish = Wish(services=wanted, seats=flow.seats, earliest=first, latest=last)
        await join(desk.tx, desk.business, wish, await customer_of(desk), desk.now, client=desk.client)
    except Conflict:
        desk.offer_person = True
        return desk.remark("waitlist_full")
    earliest, latest = (when_in_words(flow, words, minute_of(each)) for each in (first, last))
    line = "waitlist_joined" if first == last else "waitlist_joined_between"
    desk.remark(line, service=flow.service_names, when=earliest, last=latest)
    desk.remark(
        "waitlist_mail" if can_send(desk.settings) else "waitlist_no_mail", email=flow.state.contact.email
    )
    return await start_afresh(desk, None)
