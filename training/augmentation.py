"""Varies an example each time that it is seen: other names and times, typos, case, and a second sentence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from deskbell.understanding.reading import DANGER_KINDS
from training.examples import VISITOR_CONTEXTS, Example, Mark

_SWAPPABLE = {
    "name": "name",
    "guest": "guest",
    "staff": "staff",
    "notstaff": "staff",
    "person": "staff",
    "addr": "addr",
}
_ANYWHERE = {
    *DANGER_KINDS,
    "human",
    "angry",
    "bot",
    "team",
    "demand",
    "complaint",
    "summarize",
    "ticket_status",
}
_HARMLESS = {"location", "phone", "hours", "offered", "who", "menu", "area"}
_RESERVATIONS = {"change", "maybe", "wait", "later", "drop"}
_AROUND_A_NAME = (
    "can I book {}", "hi, I'd like {} please", "want to get {} done", "could you do {} for me",
    "need {} asap", "looking to schedule {}", "any chance of {}?", "do you have anything for {}",
    "just {} thanks", "good morning, I am after {}", "hiya can i get {} on", "can do {} with",
    "make an appointment for {}",
)  # fmt: skip
_AROUND_A_NEED = (
    "hi, {}", "{}, can you fit me in", "{}. when can I come?", "{}, can someone take a look",
    "{} any chance of", "hello this is , {}", "{}. I'd like an appointment please", "{}, is free",
    "{} would suit, thanks",
)  # fmt: skip


def _replace_text(example: Example, start: int, end: int, words: str) -> Example:
    def moved(marks: Sequence[Mark]) -> tuple[Mark, ...]:
        by = len(words) - (end - start)
        return tuple(
            Mark(m.role, m.start + by * (m.start >= end), m.end + by * (m.end >= end)) for m in marks
        )

    text = example.text[:start] + words + example.text[end:]
    return replace(example, text=text, clauses=moved(example.clauses), spans=moved(example.spans))


def _join_examples(one: Example, other: Example, joint: str, acts: frozenset[str]) -> Example:
    later = _replace_text(other, 0, 0, one.text + joint)
    return Example(one.contexts, acts, later.text, one.clauses + later.clauses, one.spans + later.spans)


class Augmenter:
    def __init__(self, examples: Sequence[Example], random: Random) -> None:
        self.random = random
        self.words = defaultdict(list)
        for each in examples:
            for span in each.spans:
                self.words[span.role].append(each.text[span.start : span.end])
        short = [each for each in examples if len(each.text) < 70 and "copilot" not in each.contexts]
        at_summary = [each for each in short if "summary" in each.contexts]
        self.ordinary = [each for each in short if not each.acts & {"yes", "hello", "thanks", "bye", "nod"}]
        self.reservations = [each for each in at_summary if each.acts & _RESERVATIONS]
        self.questions = [
            each
            for each in at_summary
            if each.acts <= _HARMLESS
            and [clause.role for clause in each.clauses] == ["q"]
            and each.clauses[0].end - each.clauses[0].start > len(each.text) - 3
        ]

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def vary(self, example: Example) -> Example:
        random, acts = self.random, example.acts
        context = random.choice(example.contexts)
        if acts & _ANYWHERE and context not in ("copilot", "problem", "fix", "review") and self._chance(0.4):
            context = random.choice(VISITOR_CONTEXTS)
        example = self._add_sentence(replace(example, contexts=(context,)))
        for index in range(len(example.spans)):
            span = example.spans[index]
            if span.role in _SWAPPABLE and self._chance(0.5):
                example = _replace_text(
                    example, span.start, span.end, random.choice(self.words[_SWAPPABLE[span.role]])
                )
        if self._chance(0.15):
            example = _add_typo(example, random)
        if example.text[-1] in ".!" and self._chance(0.3):
            example = _replace_text(example, len(example.text) - 1, len(example.text), " ")
        text = example.text
        cased = random.choices(
            [text, text.lower(), text[0].upper() + text[1:], text.upper()], [60, 20, 18, 2]
        )[0]
        return replace(example, text=cased) if len(cased) == len(text) else example

    def _add_sentence(self, example: Example) -> Example:
        random, acts, (context,) = self.random, example.acts, example.contexts
        joint = random.choice([". ", ", ", " ", " - "]) if example.text[-1].isalnum() else " "
        if acts & {*DANGER_KINDS} and self._chance(0.2):
            other = random.choice(self.ordinary)
            pair = random.sample([example, other], 2)
            both = _join_examples(pair[0], pair[1], ". ", acts | other.acts)
            return replace(both, contexts=(random.choice(other.contexts),))
        if acts == {"yes"} and context == "summary" and len(example.text) < 40 and self._chance(0.2):
            other = random.choice(self.reservations)
            return _join_examples(example, other, joint, other.acts)
        if context in ("summary", "slots", "contact", "open") and acts <= {"yes", "book", "change"}:
            # A yes with questions after it is common, and must stay a yes.
            while (
                self._chance(0.3 if acts == {"yes"} and context == "summary" else 0.05)
                and len(example.text) < 90
            ):
                other = random.choice(self.questions)
                example, joint = _join_examples(example, other, joint, example.acts | other.acts), " "
        return example


def _add_typo(example: Example, random: Random) -> Example:
    text = example.text
    places = [at for at in range(2, len(text) - 2) if text[at - 2 : at + 3].isalpha()]
    if not places:
        return example
    at = random.choice(places)
    typo = random.choice([text[at + 1] + text[at], text[at + 1], text[at] * 2 + text[at + 1]])
    return _replace_text(example, at, at + 2, typo)


def vary_request(text: str, random: Random) -> str:
    """Adds typos and polite wording to a request, which the matcher must learn to ignore."""
    if random.random() < 0.12:
        text = _add_typo(Example((), frozenset(), text, (), ()), random).text
    if random.random() < 0.3:
        text = random.choice(_AROUND_A_NAME if len(text.split()) <= 3 else _AROUND_A_NEED).format(text)
    return text
