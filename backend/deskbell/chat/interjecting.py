"""Turns that no message causes: the mode is switched, or a case has news."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from uuid import UUID

import asyncpg
from msgspec.structs import asdict

from deskbell.chat.helping import plan_to_switch_off, plan_to_switch_on, work_on
from deskbell.chat.memory import load_chat
from deskbell.chat.plan import Plan
from deskbell.chat.responding import respond
from deskbell.chat.storing import desk_for, settle, store
from deskbell.chat.thinking import Thinking
from deskbell.chat.turn import MESSAGES, MOST_ATTEMPTS, Visitor
from deskbell.conversations.conversation import ChangedMeanwhile, Conversation, get_conversation
from deskbell.conversations.messages import Turn
from deskbell.conversations.modes import mode_after
from deskbell.helpdesk.cases import CASE_NEWS
from deskbell.helpdesk.following import catch_up
from deskbell.helpdesk.storing import store_work
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.jobs import Job
from deskbell.infra.limits import spend
from deskbell.infra.runtime import Runtime
from deskbell.tenants.business import Business, find_business


async def _interject(
    runtime: Runtime,
    business: Business,
    client: str | None,
    find: Callable[[Transaction], Awaitable[Conversation]],
    think: Callable[[Thinking], Awaitable[Plan]],
) -> Turn:
    for attempt in range(MOST_ATTEMPTS):
        async with runtime.database.transaction(business.id) as tx:
            chat = await load_chat(tx, business, await find(tx))
            await spend(tx, MESSAGES, None if attempt else client)
        now = clock.now()
        plan = await think(Thinking(runtime=runtime, chat=chat, now=now, client=client))
        work = plan.work
        if not plan.mode_changes and (not work or (work.case == chat.case and not work.signs)):
            return Turn(**asdict(chat.conversation.standing), messages=[])
        try:
            async with runtime.database.transaction(business.id) as tx:
                desk = desk_for(runtime, tx, chat, client, now)
                if _has_news(plan) and not chat.conversation.staffed_by:
                    settle(desk, chat.memory, *await respond(desk, chat, plan))
                elif work:
                    await store_work(desk, work, chat.case)
                else:
                    desk.conversation.mode = mode_after(desk.conversation.mode, *plan.mode_changes)
                return Turn(**asdict(desk.conversation.standing), messages=await store(desk, desk.replies))
        except (ChangedMeanwhile, asyncpg.DeadlockDetectedError):
            continue
    raise ChangedMeanwhile


def _has_news(plan: Plan) -> bool:
    work = plan.work
    return "switch_on" in plan.mode_changes or bool(work and (work.replies or work.reached or work.signs))


async def switch_mode(runtime: Runtime, visitor: Visitor, *, to_agent: bool, confirmed: bool) -> Turn:
    async def think(thinking: Thinking) -> Plan:
        if not to_agent:
            return plan_to_switch_off(thinking, confirmed=confirmed)
        chat = thinking.chat
        return await plan_to_switch_on(thinking, None if chat.conversation.staffed_by else chat.memory.wanted)

    return await _interject(runtime, visitor.business, visitor.client, visitor.open, think)


async def _look_for_news(thinking: Thinking) -> Plan:
    if not thinking.chat.case:
        return Plan()
    await catch_up(work := work_on(thinking, thinking.chat.case))
    return Plan(work=work)


async def _resume_case(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    business = await find_business(runtime.database, tenant_id)
    find = partial(get_conversation, conversation_id=conversation_id)
    with suppress(NotFound):
        await _interject(runtime, business, None, find, _look_for_news)


RESUME_CASE = Job(CASE_NEWS.name, _resume_case, at_once=16, per_tenant=4)
