"""Reads a message with no language model: set phrases first, and the embedding model for what they leave."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskbell.infra.embeddings import Embedder
from deskbell.infra.text import printable
from deskbell.understanding.clauses import Clause, any_says, clauses_of, is_side_question
from deskbell.understanding.consent import consents
from deskbell.understanding.details import find_details, sort_details
from deskbell.understanding.doubts import with_doubts
from deskbell.understanding.free_text import as_an_answer
from deskbell.understanding.guessing import guess_intent, is_worth_a_guess, with_needs
from deskbell.understanding.intents import gives_details, may_be_a_reply, with_intent
from deskbell.understanding.meaning import meanings
from deskbell.understanding.phrases import compile_all
from deskbell.understanding.reading import Context, Reading
from deskbell.understanding.untranslated import calls_for_a_person
from deskbell.understanding.visits import with_visit
from deskbell.understanding.words import Message


def warm_up(embedder: Embedder) -> None:
    """Does now what the first message would otherwise wait for."""
    compile_all()
    meanings(embedder)


async def read(text: str, context: Context, embedder: Embedder) -> Reading:
    message, meaning = Message(printable(text), context.expecting == "name"), meanings(embedder)
    details = await find_details(message, context, meaning)
    clauses = clauses_of(message, context)
    said: list[Clause] = []
    asked: list[Clause] = []
    for clause in clauses:
        (asked if is_side_question(clause, context) else said).append(clause)

    heard = sort_details(details, message, said, asked, context)
    if any(clause.wants_a_person for clause in said) or calls_for_a_person(text):
        heard = replace(heard, intent="human", any_staff=False, wrong=())
    elif may_be_a_reply(said, asked, context) and await consents(
        message, said, asked, heard, context, meaning
    ):
        # What was restated is no change.
        asked_about = () if any(clause.has("SERVICE") for clause in said) else heard.services
        heard = replace(heard, intent="yes", when=None, staff=None, services=asked_about)
    else:
        heard = with_intent(heard, said, asked, context)
    frustrated = any_says(clauses, "frustrated") or _only_swears(heard, clauses, context)
    if context.expecting in ("text", "address"):
        return as_an_answer(replace(heard, frustrated=frustrated), message, said, context)

    if is_worth_a_guess(heard, clauses, context):
        guess = await guess_intent(message, clauses, context, meaning)
        if guess in ("book", "cancel", "reschedule", "human"):
            # "Could you fix my boiler tomorrow?" was no side question after all.
            said, asked = clauses, []
            heard = sort_details(details, message, said, asked, context)
        frustrated |= guess == "frustrated"
        heard = replace(heard, intent="other" if guess == "frustrated" else guess)
    heard = await with_needs(replace(heard, frustrated=frustrated), message, said, asked, context, meaning)
    heard = with_visit(heard, message, details.services, said, asked, context)
    return with_doubts(heard, message, said, context)


def _only_swears(heard: Reading, clauses: Sequence[Clause], context: Context) -> bool:
    """Whereas "ugh, can I book for Tuesday?" wants Tuesday."""
    if heard.intent not in ("other", "no") or not any_says(clauses, "swearing") or gives_details(heard):
        return False
    rest = [clause for clause in clauses if not clause.says("swearing")]
    if context.expecting == "text" and any(clause.has_content for clause in rest):
        return False
    return sum(word.has_content for clause in clauses for word in clause.words) <= 2
