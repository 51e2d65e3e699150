"""Which words of a message the knowledge is searched with."""

import pytest

from deskbell.chat.answers.knowledge import answer_question
from deskbell.chat.context import PlanningContext
from deskbell.chat.state import load_chat
from deskbell.conversations.schemas import Conversation
from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.understanding.commands import Ask
from tests.support.knowledge import DOGS, PARKING, VOUCHERS

CHATTER = "Thanks, the gift voucher was lovely, and my dog enjoyed the visit too."


@pytest.mark.parametrize(
    ("lead", "question", "entry"),
    [("I would like to bring my dog.", "Is that all right?", DOGS), (CHATTER, "Is there parking?", PARKING)],
)
async def test_what_leads_up_to_a_question_is_used_unless_it_confuses(
    kb, shop, runtime, lead, question, entry
):
    await kb.learn(PARKING, DOGS, VOUCHERS)
    business = await shop.business()
    async with shop.transaction() as tx:
        chat = await load_chat(tx, business, Conversation(id=new_id(), flow_version=business.flow_version))
    thinking = PlanningContext(runtime=runtime, chat=chat, now=clock.now())
    answer = await answer_question(thinking, Ask(words=question, context=f"{lead} {question}"))
    assert (answer.outcome, answer.text) == ("answer", entry["body"])


async def test_a_remark_with_an_it_does_not_get_the_last_answer_again(kb, shop):
    await kb.learn(PARKING, DOGS, VOUCHERS)
    visitor = await shop.visitor()
    assert (await visitor.say("Where can I park?")).text == PARKING["body"]
    assert PARKING["body"] not in (await visitor.say("get it working please")).text
