"""What visitors really type in the middle of a case."""

import pytest

from deskbell.helpdesk.verdicts import verdict_in
from tests.support.helpdesk import FAILED_EXPORT
from tests.support.knowledge import PARKING, Knowledge

CHARTS = "the charts on my dashboard are blank"
VERDICTS = {
    "solved": "it was broken but now it works|no problem, that worked|it doesn't crash any more"
    "|the error is gone|That worked. Are you open on Sunday?|never mind, it works now"
    "|I didn't restart and it's fine now",
    "failed": "it doesn't work now either|yes, I did that and nothing|it's not loading any more"
    "|it will not open|I did that but the page is empty|nope|it worked yesterday|still nothing|not fixed"
    "|no longer works|it no longer loads|it worked but now it crashes again",
    "not_it": "I don't use an ad blocker|that's not it|there is no reconnect button",
    "trying": "ok working on it|I hope it works|I've reloaded but I haven't turned it off yet|still trying",
    "done": "yes|done|ok I did that",
    None: "is it fixed?|I can't see it any more|what?|I need this fixed|please get it working"
    "|my colleague's works, mine doesn't|it works in Chrome, not in Firefox|it only works sometimes",
}


@pytest.mark.parametrize("verdict", VERDICTS)
def test_a_verdict_is_read_only_where_one_is_given(verdict):
    texts = VERDICTS[verdict].split("|")
    assert {text: verdict_in(text) for text in texts} == dict.fromkeys(texts, verdict)


async def test_a_yes_ends_a_case_only_once_the_question_is_whether_it_worked(company):
    visitor = await company.case(CHARTS)
    assert (await visitor.say("working on it", "I hope it works", "not yet")).status == "open"
    assert (await visitor.say("yes")).text == "Did that solve it?"
    await visitor.say("yes")
    assert await company.outcomes() == [("resolved_by_agent", "said_so")]


async def test_a_new_error_code_after_a_fix_is_followed_up(company):
    visitor = await company.case(CHARTS)
    assert "Which export" in (await visitor.say("no, now I get EXP-504")).text


@pytest.mark.parametrize("problem", ["it's broken", CHARTS])
async def test_a_request_to_book_starts_a_booking_beside_the_case(company, problem):
    reply = await (await company.case(problem)).say("I'd like to book an appointment")
    assert reply.step
    assert reply.case


async def test_trouble_with_booking_is_the_problem(company):
    assert (await company.case("I want to book a room but the button is grey")).last.step is None


async def test_a_question_of_their_own_is_not_taken_for_the_problem(company):
    visitor = await company.case("When are you open?")
    assert (visitor.last.status, "What's going wrong" in visitor.last.text) == ("open", True)
    await visitor.say(CHARTS, "are you open on Saturday?")
    assert "didn't catch" not in (await visitor.say("and Sunday?")).text


async def test_only_what_belongs_in_a_draft_goes_into_it(company):
    await Knowledge(company.shop).add(**PARKING)
    visitor = await company.visitor(customer=None)
    await visitor.say("open a ticket", "why do you need that?", "The PDF is cut off", "where can I park?")
    assert (await visitor.say("Since Monday", "what do you mean?")).mode == "agent"
    await visitor.say("Sam, sam@example.com", "yes file it", "what happens next?")
    reply = await visitor.say("my email is actually sam.t@example.com")
    assert reply.messages[-1]["card"]["draft"]["description"] == "The PDF is cut off\n\nSince Monday"
    assert reply.summary["Email"] == "sam.t@example.com"
    await visitor.say("don't file it")
    assert (await company.outcomes(), await company.shop.items("tickets")) == ([("aborted", None)], [])


async def test_of_two_numbers_neither_is_guessed_and_the_digits_alone_answer(company):
    visitor = await company.case("EX-6 was fine and EX-7 failed with EXP-504")
    assert "Which export" in visitor.last.text
    await visitor.say("7")
    await company.news(visitor)
    assert [call["input"] for call in company.calls] == [{"export_id": "EX-7"}]


async def test_a_problem_that_goes_away_withdraws_its_approval(company):
    visitor = await company.reach_approval()
    assert "min" not in (await visitor.say("how long will it take?")).text
    await visitor.say("oh, it works now")
    assert await company.outcomes() == [("resolved_by_agent", "said_so")]
    assert await company.runs("awaiting_approval") == []


async def test_turning_to_a_ticket_is_a_new_question_for_other_tabs(company):
    visitor = await company.case(CHARTS)
    seen = visitor.last.question_id
    await visitor.tap("create_ticket")
    assert (await visitor.post(text="that worked", question_id=seen)).status_code == 409


async def test_an_angry_first_message_is_the_hand_offs_problem(company):
    await company.case(f"This is useless. {FAILED_EXPORT}")
    assert FAILED_EXPORT in (await company.shop.items("tickets"))[0]["findings"]["problem"]


async def test_a_second_case_adds_to_the_hand_off(company):
    visitor = await company.case(CHARTS)
    await visitor.tap("case:failed", "agent", "get_help")
    await visitor.say("The office printer makes a grinding noise")
    (ticket,) = await company.shop.items("tickets")
    assert ticket["findings"]["problem"].split("\n\n") == [
        CHARTS,
        "The office printer makes a grinding noise",
    ]
    assert len(ticket["findings"]["tried"]) == 1


async def test_not_knowing_an_answer_fetches_a_person_instead_of_asking_for_ever(company):
    visitor = await company.case("My export failed with EXP-504")
    assert (await visitor.say("I don't know the number")).status == "escalated"
    assert "does not know" in str((await company.shop.items("tickets"))[0]["findings"])


async def test_an_faq_that_only_instructs_is_asked_about_before_it_is_a_fix(company):
    body = "Yes. Open the report. Choose Schedule."
    await Knowledge(company.shop).add(title="Can I schedule a report?", body=body)
    visitor = await company.case("I want to schedule a report")
    assert visitor.last.text == "Is it this one?"
    assert (await visitor.say("dunno", "idk")).status == "open"
    assert (await visitor.say("yes")).messages[-1]["card"]["steps"] == [
        "Open the report.",
        "Choose Schedule.",
    ]


async def test_impatience_and_a_new_title_stay_out_of_the_description(company):
    visitor = await company.visitor()
    await visitor.say("open a ticket", "idk", "The PDF is cut off", "just file the damn ticket")
    assert visitor.last.mode == "ticket_review"
    reply = await visitor.say("change the title to Short PDF", "mia.r@example.com")
    assert reply.messages[-1]["card"]["draft"] == {"title": "Short PDF", "description": "The PDF is cut off"}
