"""What the code around the tagger must get exactly right, whatever the weights."""

import re
from datetime import date

import pytest
from msgspec.structs import replace

from deskbell.understanding import commands as c
from deskbell.understanding.context import Candidate, CustomStep, SafetyAdvice, When
from deskbell.understanding.extractors.options import add_pick_span
from deskbell.understanding.reader import UnderstoodMessage
from deskbell.understanding.reading import ACTS, MessageReading, Span
from tests.understanding.situations import PLUMBER, SALON, SITUATIONS, URGENCY, described, understood

MARK = re.compile(r"\{(\w+) ([^}]*)\}")


def tagged(marked, situation, *acts, asks=""):
    """The commands of a message whose spans are given, as in the training data, rather than found."""
    text, spans = marked, []
    while mark := MARK.search(text):
        spans.append(Span(mark[1], mark.start(), mark.start() + len(mark[2])))
        text = text[: mark.start()] + mark[2] + text[mark.end() :]
    if asks:
        spans.append(Span("q", text.index(asks), len(text)))
    reading = MessageReading(text, {act: float(act in acts) for act in ACTS}, tuple(spans))
    return UnderstoodMessage(add_pick_span(reading, SITUATIONS[situation]), SITUATIONS[situation])


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("my last name is {name Okafor}", "Mia Okafor"),
        ("first name should be {name Amelia}", "Amelia Roy"),
        ("it's {name Royce}, sorry", "Mia Royce"),
        ("put it under {name Sam}", "Sam"),
        ("make it {name Jo Ng}", "Jo Ng"),
    ],
)
def test_a_correction_of_one_part_of_a_name_keeps_the_other(marked, name):
    assert tagged(marked, "summary", "change").find(c.SetContact).name == name


def test_a_yes_whose_note_names_another_day_is_no_consent():
    assert not tagged("yes {note I can only come on Tuesday}", "summary", "yes").find(c.Affirm).sure
    assert not tagged("yes {note I can only come at 11}", "summary", "yes").find(c.Affirm).sure
    assert tagged("yes {note I have a big dog}", "summary", "yes").find(c.Affirm).sure


def test_midnight_may_be_two_words():
    assert tagged("{when mid night}", "when").find(c.SetWhen).when.times == ((0, 0),)


def test_from_an_hour_is_a_range():
    tuesday = date(2027, 3, 9)
    wish = understood("Tuesday from 3pm", SITUATIONS["when"]).find(c.SetWhen)
    assert wish.when == When(dates=((tuesday, tuesday),), times=((15 * 60, 24 * 60),))


def test_the_second_half_of_a_month_begins_in_its_middle():
    wish = understood("the second half of February", SITUATIONS["when"]).find(c.SetWhen)
    assert wish.when == When(dates=((date(2028, 2, 15), date(2028, 2, 29)),))


@pytest.mark.parametrize(
    ("text", "day"), [("30 February", "30 February"), ("on April 31st at 3", "April 31st")]
)
def test_a_day_that_does_not_exist_is_named(text, day):
    said = understood(text, SITUATIONS["when"])
    assert said.find(c.Unknown, what="day").words == day
    assert not said.has(c.SetWhen)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{notwhen 9} is too early", "9:01-24:00"),
        ("{notwhen 4pm} is too late", "0:00-15:59"),
        ("those are {notwhen too early}", "later"),
        ("not {notwhen too early}", "10:00-24:00"),
        ("I work {notwhen after 4}", "0:00-16:00"),
    ],
)
def test_a_refusal_is_applied_once(marked, expected):
    assert described(tagged(marked, "times on offer")) == {expected}


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("{when Thursday}, so that I can rest all weekend", "{when Thursday}"),
        ("I swim in the mornings. {when 2pm or later}", "{when 2pm or later}"),
        ("The roofer comes on Wednesday. {when Friday}?", "{when Friday}"),
    ],
)
def test_a_time_given_as_a_reason_is_no_wish(marked, plain):
    heard, wanted = (tagged(each, "when").find(c.SetWhen).when for each in (marked, plain))
    assert (heard.dates, heard.times) == (wanted.dates, wanted.times)


def test_a_day_that_was_passed_over_still_undoes_a_yes():
    assert not tagged("yes {when Friday}. Saturday, I mean", "summary", "yes").find(c.Affirm, sure=True)


def test_away_until_a_night_means_from_the_next_day():
    heard, wanted = (
        tagged(each, "when").find(c.SetWhen).when
        for each in ("away until {after Wednesday night}", "away until {after Thursday}")
    )
    assert (heard.dates[0][0], heard.times) == (wanted.dates[0][0], ())


def test_the_time_in_a_reason_for_giving_up_is_no_wish():
    said = tagged("no money this month, I'll pass", "name", "drop")
    assert said.has(c.Cancel)
    assert not said.has(c.SetWhen)


@pytest.mark.parametrize(("words", "sure"), [("wendesday afternon", True), ("haf 10 friday", False)])
def test_a_slip_makes_a_time_doubtful_only_if_the_grammar_passed_over_it(words, sure):
    assert tagged(f"{{when {words}}}", "when").find(c.SetWhen).sure == sure


def test_not_minding_whom_they_see_leaves_the_time_alone():
    assert described(tagged("no preference", "staff", "anyone")) == {"anyone"}


@pytest.mark.parametrize(
    ("marked", "address"),
    [
        ("number {addr 6 Ash Grove, Leeds}", "6 Ash Grove, Leeds"),
        ("okey dokey{addr , 6 Ash Grove}", "6 Ash Grove"),
        ("{addr 350 5th Ave, NY 10118}-0110", "350 5th Ave, NY 10118-0110"),
        ("Calle {addr Mayor 5, Madrid}", "Calle Mayor 5, Madrid"),
        ("come to {addr Rose Cottage, Otley}", "Rose Cottage, Otley"),
        ("Storgatan 5, Lund", "Storgatan 5, Lund"),
        ("I'm not at 12 Elm Road", None),
    ],
)
def test_an_address_is_taken_whole_and_no_more(marked, address):
    assert described(tagged(marked, "address")) == ({f"address {address}"} if address else set())


@pytest.mark.parametrize(
    ("question", "acts", "sure"),
    [
        ("is {staff Ana} free?", (), False),
        ("is there anything on {when Saturday}?", (), False),
        ("is {staff Ben} new?", (), True),
        ("is there parking on {when Friday}?", (), True),
        ("are you open on {when Sunday}?", ("hours",), True),
    ],
)
def test_a_yes_that_asks_after_another_person_or_day_is_not_sure(question, acts, sure):
    said = tagged(f"yes, {question}", "summary", "yes", *acts, asks=question[:3])
    assert said.find(c.Affirm).sure == sure


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("and a colour. yes", False),
        ("yes with Ana", False),
        ("yes, déjà pris", False),
        ("yes, the trim with Ben will do", True),
        ("sí, gracias", True),
    ],
)
def test_a_yes_is_not_sure_beside_words_that_the_tagger_should_not_have_passed_over(text, sure):
    assert tagged(text, "summary", "yes").find(c.Affirm).sure == sure


@pytest.mark.parametrize(
    "pasted",
    [
        "+44\u00a07700\u00a0900123",
        "+44\u202f7700\u202f900123",
        "\u202a+44 7700 900123\u202c",
        "\u200e+44 77\u200b00 900\u2060123",
        "\u2066+44 7700\u2011900123\u2069",
    ],
    ids=ascii,
)
@pytest.mark.parametrize(("situation", "frame"), [("phone", "{}"), ("name", "Mia Roy, {}")])
def test_a_pasted_phone_is_read_whole(pasted, situation, frame):
    contact = understood(frame.format(pasted), SITUATIONS[situation]).find(c.SetContact)
    assert contact.phone.replace("-", " ") == "+44 7700 900123"


BRACKETED = (
    Candidate("short", ("Massage (30 min)",)),
    Candidate("long", ("Massage (60 min)",)),
    Candidate("adult", ("Check-up (adult)",)),
    Candidate("child", ("Check-up (child)",)),
)


@pytest.mark.parametrize("expecting", ["open", "service"])
@pytest.mark.parametrize(
    ("text", "key"),
    [
        *((each.names[0], each.key) for each in BRACKETED),
        ("massage 60 min", "long"),
        ("30 min massage", "short"),
        ("child check up", "child"),
    ],
)
def test_names_that_differ_only_in_brackets_can_be_typed(expecting, text, key):
    said = understood(text, replace(SALON, services=BRACKETED, expecting=expecting))
    assert said.find(c.SetService).keys == (key,)


@pytest.mark.parametrize("expecting", ["open", "service"])
@pytest.mark.parametrize(("text", "key"), [("The Works", "full"), ("make me look like new", "quick")])
def test_an_owners_aliases_and_ways_of_asking_choose_a_service(expecting, text, key):
    services = (
        Candidate("full", ("Package A", "the works")),
        Candidate("quick", ("Package B",), ("make me look like new",)),
    )
    said = understood(text, replace(SALON, services=services, expecting=expecting))
    assert said.find(c.SetService).keys == (key,)


def test_a_colleague_is_found_by_an_alias():
    staff = (Candidate("rob", ("Robert Lang", "Bobby")), Candidate("ana", ("Ana",)))
    assert understood("Bobby", replace(SITUATIONS["staff"], staff=staff)).find(c.SetStaff).key == "rob"


@pytest.mark.parametrize("situation", SITUATIONS)
def test_a_templates_safety_phrase_gets_its_own_advice_at_every_step(situation):
    context = replace(SITUATIONS[situation], safety=(SafetyAdvice(("purple light",), "Unplug it."),))
    danger = understood("yes, and the purple light is on", context).find(c.Danger)
    assert (danger.sure, danger.advice) == (True, "Unplug it.")


@pytest.mark.parametrize("expecting", ["open", "service", "address", "contact"])
def test_an_options_label_answers_its_step_early(expecting):
    context = replace(PLUMBER, expecting=expecting, steps=(CustomStep("urgency", "Urgency", URGENCY),))
    assert understood("Leak repair, no rush", context).find(c.SetAnswer, step="urgency").option == "routine"


def test_a_wish_after_a_refusal_and_a_comma_is_not_refused():
    found = tagged("cant do {notwhen thursday}, {when friday} would work", "when")
    assert "12 Mar" in described(found)
