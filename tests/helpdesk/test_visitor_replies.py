"""What visitors really type in the middle of a case."""

from datetime import date, timedelta

import pytest

from tests.support.helpdesk import FAILED_EXPORT
from tests.support.knowledge import PARKING, Knowledge
from tests.support.shop import checked
from tests.support.wording import NOT_UNDERSTOOD, line

CHARTS = "the charts on my dashboard are blank"
SUCCESSES = (
    "it was broken but now it works|no problem, that worked|it doesn't crash any more|the error is gone"
    "|That worked. Are you open on Sunday?|never mind, it works now|I didn't restart and it's fine now"
)
FAILURES = (
    "it doesn't work now either|yes, I did that and nothing|it's not loading any more|it will not open"
    "|I did that but the page is empty|nope|still nothing|not fixed|no longer works|it no longer loads"
    "|it worked but now it crashes again|None of that worked|It's barely working|far from fixed"
    "|I don't use an ad blocker|that's not it|there is no reconnect button"
)
NO_SUCCESSES = (
    "it worked yesterday|ok working on it|I hope it works|I've reloaded but I haven't turned it off yet"
    "|still trying|yes|done|ok I did that|is it fixed?|I can't see it any more|what?|I need this fixed"
    "|please get it working|my colleague's works, mine doesn't|it works in Chrome, not in Firefox"
    "|it only works sometimes|I'd love to say it worked|hardly what I'd call solved|it almost works"
)
FIXED = [("resolved_by_agent", "said_so")]


async def replies_to(company, texts):
    """What each text gets, said in a case of its own after a proposed fix."""
    return {text: await (await company.case(CHARTS)).say(text) for text in texts.split("|")}


async def test_a_success_closes_the_case_or_is_confirmed(company):
    replies = await replies_to(company, SUCCESSES)
    closed = [text for text, reply in replies.items() if reply.says("fixed_said_so")]
    asked = [text for text, reply in replies.items() if reply.says("ask_solved")]
    assert {*closed, *asked} == {*replies}
    assert len(closed) > len(asked)


async def test_a_failure_moves_on_even_in_the_words_of_a_success(company):
    replies = await replies_to(company, FAILURES)
    assert [text for text, reply in replies.items() if reply.says("fixed_said_so")] == []
    # There is no other fix to try. The reader is a trained model, so a few may be asked about first.
    assert sum(not reply.says("ask_ticket_or_person") for reply in replies.values()) <= 2


async def test_what_is_no_success_never_closes_a_case(company):
    replies = await replies_to(company, NO_SUCCESSES)
    assert [text for text, reply in replies.items() if reply.says("fixed_said_so")] == []
    assert FIXED[0] not in await company.outcomes()


@pytest.mark.parametrize(("answer", "outcomes"), [("yes", FIXED), ("no", [(None, None)])])
async def test_an_unsure_success_is_confirmed_first(company, read_as, answer, outcomes):
    visitor = await company.case(CHARTS)
    assert (await visitor.say(read_as("seems better", solved=0.8))).text == line("ask_solved")
    assert await company.outcomes() == [(None, None)]
    await visitor.say(answer)
    assert await company.outcomes() == outcomes


@pytest.mark.parametrize(("solved", "key"), [(1, "fixed_said_so"), (0.8, "ask_solved")])
async def test_a_question_beside_a_success_is_answered(company, read_as, solved, key):
    text = read_as("Sorted. When are you open?", solved=solved, hours=1, q="When are you open?")
    reply = await (await company.case(CHARTS)).say(text)
    assert ("09:00" in reply.text, reply.says(key)) == (True, True)


async def helpdesk_figures(company):
    days = f"from={date.today() - timedelta(days=2)}&to={date.today() + timedelta(days=2)}"
    figures = checked(await company.shop.admin("GET", f"reports?{days}"))["helpdesk_funnel"]
    return {outcome: count for outcome, count in figures["ended"].items() if count}, figures["fixes"][
        "said_so"
    ]


@pytest.mark.parametrize("denial", ["no", "No, it is still not working"])
async def test_a_denial_straight_afterwards_reopens_the_case_and_takes_back_its_counts(company, denial):
    for title in ("Wrong password", "Expired invitation"):
        await Knowledge(company.shop).add(title=title, error_code="A-1", remedy=f"Fix the {title}.")
    visitor = await company.case("I get A-1")
    first = (await visitor.tap("case:0")).summary["Problem"]
    await visitor.tap("case:solved")
    assert await helpdesk_figures(company) == ({"resolved_by_agent": 1}, 1)

    reply = await visitor.say(denial)
    assert (reply.mode, reply.summary["Problem"] != first) == ("agent", True)
    assert (await company.outcomes(), await helpdesk_figures(company)) == ([(None, None)], ({}, 0))
    await visitor.tap("case:solved")
    assert await helpdesk_figures(company) == ({"resolved_by_agent": 1}, 1)


async def test_a_reopened_case_with_no_other_fix_counts_only_as_handed_over(company):
    visitor = await company.case(CHARTS)
    await visitor.tap("case:solved")
    await visitor.say("it's still not working")
    assert (await visitor.tap("human")).status == "escalated"
    assert await helpdesk_figures(company) == ({"escalated": 1}, 0)


async def test_a_polite_no_or_a_later_one_leaves_the_case_closed(company, read_as):
    for texts in ([read_as("no, that's all, thanks", no=1, thanks=1)], ["When are you open?", "no"]):
        visitor = await company.case(CHARTS)
        await visitor.tap("case:solved")
        await visitor.say(*texts)
    assert await company.outcomes() == FIXED * 2


async def test_what_may_mean_stop_is_offered_as_a_chip_and_kept_out_of_the_draft(company, read_as):
    visitor = await company.visitor()
    await visitor.tap("create_ticket")
    assert "cancel" in (await visitor.say(read_as("leave off", drop=0.6))).chips
    reply = await visitor.say("The PDF is cut off", "Since Monday", "leave off")
    assert (reply.mode, "leave off" in str(reply.messages)) == ("ticket_review", False)
    await visitor.tap("cancel")
    assert await company.outcomes() == [("aborted", None)]


@pytest.mark.parametrize("chips", [[], ["get_help"], ["create_ticket"]], ids=str)
async def test_the_request_for_a_ticket_is_not_part_of_its_problem(company, read_as, chips):
    visitor = await company.visitor()
    await visitor.tap(*chips)
    await visitor.say(read_as("log this: the PDF is cut off", ticket=1, fault=1, need="the PDF is cut off"))
    assert (await visitor.tap("skip")).messages[-1]["card"]["draft"] == {
        "title": "The PDF is cut off",
        "description": "the PDF is cut off",
    }


async def test_a_yes_ends_a_case_only_once_the_question_is_whether_it_worked(company):
    visitor = await company.case(CHARTS)
    assert (await visitor.say("working on it", "I hope it works", "not yet")).status == "open"
    assert (await visitor.say("yes")).text == line("ask_solved")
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
    assert (visitor.last.status, visitor.last.says("ask_problem")) == ("open", True)
    await visitor.say(CHARTS, "are you open on Saturday?")
    assert not (await visitor.say("and Sunday?")).says(*NOT_UNDERSTOOD)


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
    await company.case(f"This stupid bot is useless and I am sick of it. {FAILED_EXPORT}")
    assert FAILED_EXPORT in (await company.shop.items("tickets"))[0]["findings"]["problem"]


async def test_a_second_case_adds_to_the_hand_off(company):
    visitor = await company.case(CHARTS)
    await visitor.tap("case:failed", "human", "agent", "get_help")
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
    assert visitor.last.text == line("ask_one_cause")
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
