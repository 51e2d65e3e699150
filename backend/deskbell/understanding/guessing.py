"""What the set phrases leave is compared with example phrasings: an intent, or a need put in other words."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from deskbell.understanding.bands import has_bands
from deskbell.understanding.choices import affirmed_half, only_denials, option_for, options_left
from deskbell.understanding.clauses import Clause, any_says
from deskbell.understanding.intents import gives_details
from deskbell.understanding.meaning import Meanings
from deskbell.understanding.phrases import literally, overruled, says
from deskbell.understanding.reading import Context, Intent, Reading
from deskbell.understanding.words import Message

Guess = Intent | Literal["frustrated"]

# The score at which the examples decide. A mistake costs more in a flow, where a yes is never guessed.
_ENOUGH: dict[Guess, float] = {
    "book": 0.5, "cancel": 0.5, "reschedule": 0.5, "human": 0.4, "frustrated": 0.5,
    "greeting": 0.4, "thanks": 0.4, "yes": 0.4, "no": 0.4,
}  # fmt: skip
_ENOUGH_IN_A_FLOW: dict[Guess, float] = {
    "cancel": 0.7, "human": 0.5, "frustrated": 0.5, "greeting": 0.6, "thanks": 0.6, "no": 0.6,
}  # fmt: skip
_NEEDS_A_HINT = ("book", "human")
"""These take a question away from the knowledge base, so some word must point to them too."""


def is_worth_a_guess(heard: Reading, clauses: Sequence[Clause], context: Context) -> bool:
    if heard.intent != "other" or heard.topics or heard.skip or heard.option or any_says(clauses, "inquiry"):
        return False
    if gives_details(heard):
        return context.expecting is None and any(clause.has_content for clause in clauses)
    return bool(clauses)


async def guess_intent(
    message: Message, clauses: Sequence[Clause], context: Context, meanings: Meanings
) -> Guess:
    label, score = await meanings.intent(message.text)
    in_flow = context.expecting is not None or context.proposed is not None
    for guess, enough in (_ENOUGH_IN_A_FLOW if in_flow else _ENOUGH).items():
        if label == guess and score >= enough:
            hinted = guess not in _NEEDS_A_HINT or any_says(clauses, f"hints_at_{guess}")
            # An embedding hardly hears a "not".
            if hinted and not any(overruled(clause.sketch, guess) for clause in clauses):
                return guess
    return "other"


def _affirmed(message: Message, clauses: Sequence[Clause]) -> list[str]:
    """To an embedding, "nothing is flooding" is a flood."""
    telling = (each for each in clauses if len(each.words) > 2 and not each.says("negation"))
    return [message.quote(each.words) for each in telling] if len(clauses) > 1 else []


async def with_needs(
    heard: Reading,
    message: Message,
    said: Sequence[Clause],
    asked: Sequence[Clause],
    context: Context,
    meanings: Meanings,
) -> Reading:
    """Adds the service or option that the visitor described without naming it."""
    if heard.intent in ("human", "cancel"):
        return heard
    described = [clause for clause in said if clause.has_content]
    options = options_left(message, context)
    if options and (half := affirmed_half(message)) and not any(word.role == "OPTION" for word in half):
        fits = await meanings.closest(literally(half).strip(), options, asked=not heard.option)
        return replace(heard, option=fits[0]) if len(fits) == 1 else heard
    if context.options and not heard.option and heard.ordinal is None:
        if option := option_for(heard.intent, context.options):
            return replace(heard, option=option, skip=False)
        if says(literally(message.words), "no_idea"):
            return heard
        if has_bands(context.options) and any(word.key[0].isdigit() for word in message.words):
            return heard  # An embedding cannot count.
        if described and all(clause.says("negation") for clause in described):
            options = only_denials(options)
        if said and not heard.skip and (described or heard.when or heard.intent == "other"):
            fits = await meanings.closest(message.text, options, asked=True, parts=_affirmed(message, said))
            return replace(heard, option=fits[0] if len(fits) == 1 else None)
    corrects = (
        context.expecting == "confirmation" and any_says(said, "correction") and not gives_details(heard)
    )
    may_name_one = context.services and (context.expecting in (None, "service") or corrects)
    if (
        not may_name_one
        or heard.services
        or heard.wrong
        or heard.intent in ("reschedule", "greeting", "thanks")
    ):
        return heard
    priced = [clause for clause in asked if not clause.topics and clause.says("price_of_a_need")]
    if not (about := described or priced):
        return heard
    need = ", ".join(message.quote(clause.words) for clause in about)
    services = await meanings.closest(
        need,
        context.services,
        asked=bool(described) and context.expecting == "service",
        parts=_affirmed(message, about),
    )
    topics = (*heard.topics, "price") if services and not described else heard.topics
    return replace(heard, services=services, topics=topics, guessed=bool(services))
