"""Extracts answers to an owner's questions, asked yet or not, and picks from a list on screen."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from deskbell.embeddings.loader import ModelMissing
from deskbell.understanding.commands import Command, Revise, SetAnswer
from deskbell.understanding.context import Candidate, CustomStep, ReaderContext
from deskbell.understanding.dates.tokens import is_day_name
from deskbell.understanding.extractors.services import best_match, rank_candidates
from deskbell.understanding.matcher import exact_matches
from deskbell.understanding.phrases import longest_phrase_match, significant_words
from deskbell.understanding.reading import MessageReading, Span
from deskbell.understanding.tagger import load_tagger
from deskbell.understanding.vocabulary import PLAIN_WORDS, is_known_word, normalized_words, word_set

OPTION_THRESHOLD = 0.6
GRAVE_OPTION_THRESHOLD = 0.85
MAX_CACHED_LABELS = 4096

_GENERIC_ANSWER_WORDS = word_set("yes no not none other maybe sure both either some one two i")
_POSITIONS = {
    "first": 0, "1st": 0, "top": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3,
    "fifth": 4, "5th": 4, "sixth": 5, "6th": 5,
    "earliest": 0, "earlier": 0, "latest": -1, "later": -1,
    "last": -1, "final": -1, "bottom": -1, "second last": -2, "second to last": -2,
    "one": 0, "two": 1, "three": 2, "four": 3, "five": 4, "six": 5,
}  # fmt: skip
_POSITION = "second (?:to )?last|first|second|third|fourth|fifth|sixth|last"
_NAMED_POSITION = re.compile(
    rf"\b(?:the )?({_POSITION}|1st|2nd|3rd|[4-6]th|top|final|bottom|earliest|latest) "
    r"(?:one|option|slot|choice)\b(?! (?:on|in|you|avail))"
    r"|(?:\boption |\bchoice |^number |^#)([1-9]|one|two|three|four|five|six)\b"
    r"|^wh(?:at|ich)ever(?: is|'?s| comes) (first)\W{0,5}$",
    re.IGNORECASE | re.ASCII,
)
_BARE_POSITION = re.compile(
    rf"(?:^|\bthe )({_POSITION}|1st|2nd|3rd)(?: time)?"
    rf"(?=,? (?:please|thanks|works|is|sounds|looks)\b|[ .!]{{0,5}}$)",
    re.IGNORECASE | re.ASCII,
)
_ONE_OF_TWO = re.compile(r"\bthe (earlier|later) one\b", re.IGNORECASE | re.ASCII)
_BARE_NUMBER = re.compile(r"^([1-9])[.)]?$")
_NUMBER_RANGE = re.compile(
    r"(?P<least>\d+) ?(?:-|–|to) ?(?P<most>\d+)|up to (?P<up_to>\d+)"
    r"|(?:under|(?:fewer|less) than) (?P<under>\d+)"
    r"|(?:over|more than) (?P<over>\d+)|(?P<at_least>\d+)(?:\+| or more)",
    re.IGNORECASE,
)


def add_pick_span(reading: MessageReading, context: ReaderContext) -> MessageReading:
    """Adds a span for a place in a list, whose meaning is its index."""
    text = reading.text
    asks_from_list = context.expecting in ("service", "staff", "copilot") or context.asks_which_booking
    is_listed = asks_from_list or bool(context.options)
    has_times = bool(context.offered) and context.expecting == "slots"
    found = _NAMED_POSITION.search(text)
    if not found and (is_listed or has_times):
        found = _BARE_POSITION.search(text) or (_BARE_NUMBER.match(text) if is_listed else None)
    if not found and has_times and len(context.offered) == 2:
        found = _ONE_OF_TWO.search(text)
    if not found or text[: found.start()].lower().endswith("not "):
        return reading
    if context.expecting == "address" and not is_listed:
        return reading  # "Number 6" is a house.
    place = found[found.lastindex or 0].lower()
    index = int(place) - 1 if place.isdigit() else _POSITIONS[place]
    return reading.with_spans([Span("pick", *found.span(), meaning=str(index))])


def extract_option(reading: MessageReading, context: ReaderContext) -> str | None:
    """Extracts the chosen option's key. Outside a choice, as under a proposed fix, only a label counts."""
    options = context.options
    text = reading.text_without(reading.find("q", "email", "phone"))
    if len(exact := exact_matches(reading.text, options)) == 1 or context.expecting != "choice":
        return exact[0] if len(exact) == 1 else None
    if reading.find("pick"):
        return None
    if reading.chosen is not None:
        return next((each.key for each in options if (each.key,) == reading.chosen), None)
    key = _match_by_number(text, options) or _match_by_phrase(text, options)
    if key := key or _match_by_yes_or_no(reading, options):
        return key
    if reading.has("unsure") and (key := _find_unsure_option(options)):
        return key
    if _is_unrelated_to_options(reading):
        return None
    ranking = rank_candidates(text, options)
    best = next((each for each in options if each.key == best_match(ranking, OPTION_THRESHOLD)), None)
    if best and best.grave and len(normalized_words(text)) == 1:
        return None  # One word, such as "water", names the trouble and does not say how bad it is.
    if best and best.grave:
        # Naming the trouble again, as "a leak" does, is no claim that it is an emergency.
        chosen = [each for each in context.services if each.key in context.chosen_services]
        rivals = [replace(each, key=f"service:{each.key}") for each in chosen]
        ranking = [pair for pair in rank_candidates(text, [*options, *rivals]) if pair[0] == best.key]
    if best and reading.has("unsure", "skip", "human", "drop", "later", "wait", "thanks", "hello"):
        return None
    return best_match(ranking, GRAVE_OPTION_THRESHOLD if best and best.grave else OPTION_THRESHOLD)


def _is_unrelated_to_options(reading: MessageReading) -> bool:
    """Whether it is a bare yes or a change of day, for which the matcher would still pick an option."""
    is_a_bare_yes = reading.has("yes") and len(normalized_words(reading.text)) == 1
    times = reading.find_stated("when")
    # "Today?" also says how urgent it is.
    words = [word for each in times for word in normalized_words(reading.quote(each)) if word != "today"]
    asks_for_a_day = reading.text.endswith("?") and any(map(is_day_name, words))
    return is_a_bare_yes or asks_for_a_day or (reading.has("change") and bool(times))


def _match_by_phrase(text: str, options: Sequence[Candidate]) -> str | None:
    """Matches the longest label or alias in the text. A label like "Yes" or "Other" does not count."""
    words = significant_words(text)
    lengths = {}
    for option in options:
        is_generic = set(normalized_words(option.names[0])) <= _GENERIC_ANSWER_WORDS
        lengths[option.key] = longest_phrase_match(words, option.names[1:] if is_generic else option.names)
    best = [key for key, length in lengths.items() if length and length == max(lengths.values())]
    return best[0] if len(best) == 1 else None


def _match_by_yes_or_no(reading: MessageReading, options: Sequence[Candidate]) -> str | None:
    """Matches a short yes or no to the one option that begins with that word."""
    word = "yes" if reading.has("yes") else "no" if reading.has("no") else None
    fitting = [
        each.key for each in options if any(normalized_words(name)[:1] == [word] for name in each.names)
    ]
    return fitting[0] if len(fitting) == 1 and len(reading.text.split()) <= 4 else None


def _find_unsure_option(options: Sequence[Candidate]) -> str | None:
    """The one option whose own label reads as not knowing, such as "Can't tell"."""
    try:
        fitting = [each.key for each in options if _is_unsure_label(each.names[0])]
    except ModelMissing:  # The LLM read the message.
        return None
    return fitting[0] if len(fitting) == 1 else None


@lru_cache(MAX_CACHED_LABELS)
def _is_unsure_label(label: str) -> bool:
    return load_tagger().read(label, "choice").has("unsure")


def _match_by_number(text: str, options: Sequence[Candidate]) -> str | None:
    """The first band, such as "11-50", that holds the message's one number."""
    if len(numbers := re.findall(r"\d{1,9}", text)) != 1:
        return None
    for option in options:
        if found := _NUMBER_RANGE.search(option.names[0]):
            ends = {name: int(digits) for name, digits in found.groupdict().items() if digits}
            least = ends.get("least", ends.get("at_least", ends.get("over", -1) + 1))
            most = ends.get("most", ends.get("up_to", ends.get("under", math.inf) - 1))
            if least <= int(numbers[0]) <= most:
                return option.key
    return None


def extract_early_answers(reading: MessageReading, context: ReaderContext) -> Iterator[Command]:
    """Extracts answers to the template's other questions, from outside questions, names and addresses."""
    text = reading.text_without(reading.find("q", "addr", "name", "guest", "staff", "email"), ",")
    for step in context.steps:
        if key := _match_by_phrase(text, step.options) if step.options else None:
            yield SetAnswer(key, step.name)
        elif step.like and (words := _match_example(step.like, text)):
            yield SetAnswer(step=step.name, words=words)
        elif context.expecting == "summary" and _rejects_step(reading, step):
            yield Revise(step=step.name)


def _rejects_step(reading: MessageReading, step: CustomStep) -> bool:
    words = significant_words(reading.text)
    return reading.has("change", "no") and bool(longest_phrase_match(words, [step.label]))


def _match_example(example: str, text: str) -> str | None:
    """Finds a number as long as the example's, with the unusual words after it: "2016 honda civic"."""
    number, *rest = example.split()
    for found in re.finditer(rf"\b\d{{{len(number)}}}((?: [^\W\d][\w-]*){{1,{len(rest)}}})", text):
        kept = [found[0].split()[0]]
        for word in found[1].split():
            lower = word.lower()
            if lower in PLAIN_WORDS or is_day_name(lower) or (is_known_word(lower) and word.islower()):
                break
            kept.append(word)
        if len(kept) > 1:
            return " ".join(kept)
    return None
