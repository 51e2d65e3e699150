"""Handing a conversation to a person, and closing it again."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from sqlmodel import col, select, update

from deskbell.conversations.exchange import Exchange
from deskbell.conversations.wording import stock_lines
from deskbell.escalation.hand_off import hand_off
from deskbell.escalation.notices import email_owner
from deskbell.escalation.opening_hours import next_opening
from deskbell.escalation.policy import EscalateToHuman
from deskbell.escalation.tables import Escalation
from deskbell.infra.database import Transaction
from deskbell.tools.registry import tool
from deskbell.webhooks.events import emit


@tool(EscalateToHuman, risk="minor")
async def escalate_to_human(exchange: Exchange, call: EscalateToHuman) -> None:
    tx, conversation = exchange.tx, exchange.conversation
    earlier = (await open_escalations(tx, [conversation.id])).get(conversation.id)
    ticket = await hand_off(exchange, call, earlier.ticket_id if earlier else None)
    escalation = Escalation(
        tenant_id=tx.tenant_id,
        conversation_id=conversation.id,
        reason=call.reason,
        priority=call.priority,
        ticket_id=ticket.id,
    )
    # Asking twice must not mail twice, but an emergency must not hide behind an earlier, calmer request.
    if earlier and (earlier.priority == "urgent" or call.priority != "urgent"):
        exchange.remark("escalated_already")
        if call.reason == "past_cap":  # Each is another booking to make.
            await email_owner(exchange, escalation)
    else:
        # Reports count chats, each by its first reason.
        if not await tx.first(select(Escalation.id).filter_by(conversation_id=conversation.id).limit(1)):
            tx.count("escalations", call.reason)
        await tx.save(escalation)
        await email_owner(exchange, escalation)
        told = {
            "id": conversation.id,
            "reason": call.reason,
            "priority": call.priority,
            "ticket_id": ticket.id,
        }
        await emit(tx, "conversation.escalated", conversation.id, told)
        _tell_visitor(exchange, call)
    conversation.status = "escalated"
    if phone := exchange.business.profile.phone:
        exchange.remark("call_us", phone=phone)


def _tell_visitor(exchange: Exchange, call: EscalateToHuman) -> None:
    business = exchange.business
    is_plain_anyway = call.reason == "cannot_do" and not call.findings
    if f"because_{call.reason}" in stock_lines() and not is_plain_anyway:
        exchange.remark(f"because_{call.reason}")
    line = "escalated_urgent" if call.priority == "urgent" else "escalated"
    if opens := next_opening(business, exchange.now):
        labels, zone = business.labels_in(exchange.words.language), exchange.conversation.timezone
        theirs = opens.astimezone(ZoneInfo(zone)) if zone else opens
        day = labels.relative_day(theirs.date(), exchange.now.astimezone(theirs.tzinfo).date())
        named = f" {labels.zone(theirs)}" if theirs.utcoffset() != opens.utcoffset() else ""
        exchange.remark(f"{line}_closed", day=day, time=labels.time(theirs) + named)
    else:
        exchange.remark(line)


async def open_escalations(tx: Transaction, conversation_ids: Sequence[UUID]) -> dict[UUID, Escalation]:
    """The latest of each conversation that has one."""
    query = (
        select(Escalation)
        .filter_by(resolved_at=None)
        .where(col(Escalation.conversation_id).in_(conversation_ids))
    )
    return {each.conversation_id: each for each in await tx.all(query.order_by(col(Escalation.id)))}


async def close_escalations(tx: Transaction, conversation_id: UUID, now: datetime) -> None:
    unresolved = update(Escalation).filter_by(conversation_id=conversation_id, resolved_at=None)
    await tx.execute(unresolved.values(resolved_at=now))
