"""Whether a typed message is put to the knowledge, and whether what comes back is worth saying."""

from deskbell.chat.answer import Answer
from deskbell.chat.answering import answer_question, as_a_suggestion, at_most_the_likeliest, covers
from deskbell.chat.plan import Plan
from deskbell.chat.thinking import Thinking
from deskbell.flows import calls
from deskbell.flows.listening import service_named_in
from deskbell.understanding.purposes import purpose_of
from deskbell.understanding.reading import Reading
from deskbell.understanding.remarks import Remark

WORDS_OF_A_QUESTION = 4
WORDS_OF_A_STORY = 5


async def only_mentions_a_service(thinking: Thinking, reading: Reading, text: str) -> bool:
    """ "The colour has gone orange" and "is yoga safe while pregnant" are no requests for one."""
    if reading.guessed and reading.intent != "book" and thinking.chat.conversation.status == "escalated":
        return True
    if not reading.services or reading.when or reading.email or len(text.split()) < WORDS_OF_A_STORY:
        return reading.guessed and Remark(text).says("demands")
    purpose = await purpose_of(text, thinking.runtime.embedder)
    if purpose == "medical":
        return not reading.guessed and Remark(text).says("asks_if_safe")
    is_for_the_team = purpose == "own_matter" or (purpose == "complaint" and Remark(text).says("about_us"))
    return is_for_the_team and reading.intent != "book"


def services_in_question(thinking: Thinking, reading: Reading, answer: Answer) -> tuple[str, ...]:
    """Those that the visitor asked about, or else the one that the answer recommends."""
    if len(reading.services) == 1 or reading.all_services:
        earlier = thinking.chat.last_services if Remark(reading.question or "").says("as_well") else ()
        return tuple(dict.fromkeys((*earlier, *reading.services)))
    named = service_named_in(answer.text, thinking.chat.flow)
    return (named,) if named and answer.outcome in ("answer", "fact") else ()


async def instead_of_booking(thinking: Thinking, reading: Reading, plan: Plan) -> Answer | None:
    """ "Can I schedule a delivery?" names nothing that can be booked, and the knowledge may have it."""
    bare = plan.calls == [calls.StartBooking()] and not thinking.chat.flow.running and not thinking.web
    if not bare or not Remark(plan.said).says("books_a_thing"):
        return None
    answer = await answer_question(thinking, reading, plan.said)
    return answer if answer.outcome == "answer" else None


async def any_answer(thinking: Thinking, reading: Reading, plan: Plan) -> Answer | None:
    answer = await _look_up(thinking, reading, plan)
    if not answer or not answer.found:
        return answer
    escalated = thinking.chat.conversation.status == "escalated"
    if answer.outcome == "suggest" and (thinking.chat.flow.running or plan.calls or escalated):
        return at_most_the_likeliest(answer, thinking.chat.words)
    if answer.outcome == "answer" and not covers(answer.found.hits[0], plan.said):
        # The rules for cancelling a class are no answer to "cancel my membership".
        is_personal = Remark(plan.said).says("for_the_team", *["demands"] * (not reading.question))
        if is_personal or escalated:
            return as_a_suggestion(thinking, answer.found, answer.asked)
    return answer


async def _look_up(thinking: Thinking, reading: Reading, plan: Plan) -> Answer | None:
    if reading.question:
        answer = await answer_question(
            thinking, reading, reading.question if plan.calls or plan.intent == "yes" else plan.said
        )
        is_a_request = plan.calls and (reading.corrects or reading.moves or reading.waitlist)
        wants_change = is_a_request or reading.intent in ("cancel", "reschedule")
        is_beside_the_point = answer.outcome in ("unknown", "suggest") or (plan.wants_link and reading.moves)
        return None if (wants_change or plan.wants_link) and is_beside_the_point else answer
    # Whatever is not plainly something else may be a question without its question mark.
    chat = thinking.chat
    if (
        plan.calls
        or (reading.own_booking and (chat.flow.bookings or plan.wants_link))
        or reading.intent not in ("other", "cancel", "reschedule")
    ):
        return None
    if chat.flow.running and (thinking.web or not plan.missed or chat.flow.state.change):
        return None
    answer = await answer_question(thinking, reading, plan.said)
    if plan.missed and Remark(plan.said).says("starts_to_ask"):
        return answer
    if chat.flow.running or not plan.missed or chat.conversation.status == "escalated":
        return answer if answer.outcome in ("answer", "fact", "web") else None
    says_enough = thinking.web or len(plan.said.split()) >= WORDS_OF_A_QUESTION
    return answer if says_enough or answer.outcome != "unknown" else None
