import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from deskbell.knowledge.queries import record_unanswered
from deskbell.knowledge.schemas import MAX_UNANSWERED_QUESTIONS
from deskbell.knowledge.unanswered import MIN_GROUP_SIMILARITY, group_by_meaning
from tests.support.knowledge import DOGS
from tests.support.shop import checked


async def ask(shop, *questions):
    """In one new conversation."""
    visitor = await shop.visitor()
    async with shop.transaction() as tx:
        for question in questions:
            await record_unanswered(tx, visitor.id, question)


async def test_a_group_is_answered_once_for_the_next_visitor(kb, shop, open_shop):
    await kb.add(**DOGS)
    await ask(shop, *["Do you sell gift vouchers?"] * 5)
    await ask(shop, "Is there wheelchair access?")
    await ask(shop, "do you have access for wheelchairs")
    access, vouchers = await shop.items("unanswered")
    assert (access["asked"], len(access["phrasings"]), vouchers["asked"]) == (2, 2, 1)

    answer = {"question_ids": access["question_ids"], "title": "Getting in", "body": "There is a ramp."}
    assert (await (await open_shop()).admin("POST", "unanswered/answer", answer)).status_code == 404
    checked(await shop.admin("POST", "unanswered/answer", answer))
    assert (await shop.admin("POST", "unanswered/answer", answer)).status_code == 404
    found = await kb.search("Is there wheelchair access?")
    assert (found.outcome, found.hits[0].passage) == ("answer", "There is a ramp.")

    await shop.admin("POST", "unanswered/dismiss", {"question_ids": vouchers["question_ids"]})
    assert await shop.items("unanswered") == []
    assert len(await shop.items("entries")) == 2


async def test_a_question_split_from_its_group_stays_out_when_it_is_asked_again(shop, open_shop):
    ours, theirs = "Can you collect my bike?", "Can I collect my bike?"
    await ask(shop, ours, ours, theirs)
    (group,) = await shop.items("unanswered")
    split = {"question_ids": group["members"][1]["question_ids"]}
    assert (await (await open_shop()).admin("POST", "unanswered/split", split)).status_code == 404
    assert (await shop.admin("POST", "unanswered/split", split)).status_code == 204
    await ask(shop, theirs, ours)
    groups = await shop.items("unanswered")
    assert sorted((each["phrasings"], each["asked"]) for each in groups) == [([theirs], 2), ([ours], 2)]


async def test_the_oldest_questions_make_way(shop):
    await ask(shop, *(str(number) for number in range(MAX_UNANSWERED_QUESTIONS + 5)))
    async with shop.transaction() as tx:
        kept = await tx.sql.fetchrow("SELECT count(*), min(text::int) FROM unanswered_questions")
    assert tuple(kept) == (MAX_UNANSWERED_QUESTIONS, 5)


@given(st.lists(st.floats(0, 6.3), min_size=1, max_size=30))
def test_each_question_is_in_one_group_and_close_to_its_first(angles):
    vectors = np.array([np.cos(angles), np.sin(angles)], dtype=np.float32).T
    groups = group_by_meaning(vectors)
    assert sorted(member for group in groups for member in group) == list(range(len(angles)))
    assert all((vectors[group] @ vectors[group[0]]).min() > MIN_GROUP_SIMILARITY - 1e-5 for group in groups)
