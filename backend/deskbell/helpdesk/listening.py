"""Takes a typed reply for one of the chips on offer, where it plainly is one. Never for File it."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from deskbell.conversations.messages import LONGEST_TITLE, Chip
from deskbell.helpdesk.case import Case
from deskbell.helpdesk.verdicts import Verdict, verdict_in
from deskbell.understanding.reading import Candidate, Context, Reading

_DOES_NOT_KNOW = (
    r"(?:sorry\W+)?(?:i(?:m| am| have|ve)? )?"
    r"(?:(?:dont|do not) (?:know|remember)|no (?:idea|clue)|not sure|dunno|idk)"
)
_HAS_NOT_GOT_IT = re.compile(
    rf"(?:{_DOES_NOT_KNOW}|(?:i )?(?:dont have|(?:cant|cannot) (?:find|see|remember)))\b\D{{0,30}}"
)
_NOTHING_TO_ADD = re.compile(
    rf"(?:{_DOES_NOT_KNOW}|(?:just|please) (?:file|send|submit|open|create|raise) "
    r"(?:it|(?:the|a|my) (?:\w+ )?ticket)(?: already| now| please)?)\W*"
)
_BARE = re.compile(rf"(?:{_DOES_NOT_KNOW}|yes|yeah|yep|ok|okay|both|maybe)?\W*")
_NEW_TITLE = re.compile(
    r"(?:please )?(?:(?:change|set) the (?:title|subject) to|the (?:title|subject) should be|title:)"
    r"[\s:\"“]+(.+?)[\"”]?",
    re.IGNORECASE,
)


def _plain(text: str) -> str:
    return re.sub("['’]", "", " ".join(text.casefold().split()))


def is_bare_reply(text: str) -> bool:
    """It tells nothing of the problem, and picks none of several causes."""
    return bool(_BARE.fullmatch(_plain(text)))


def title_in(text: str) -> str | None:
    return found[1] if len(text) <= 2 * LONGEST_TITLE and (found := _NEW_TITLE.fullmatch(text)) else None


def listening_for(case: Case, chips: Sequence[Chip], context: Context) -> Context:
    context = replace(context, proposed=None, proposed_service=None, proposed_staff=None, offered=())
    if case.stage == "contact":
        return replace(context, expecting="name")
    if case.stage == "consent":
        return replace(context, expecting="confirmation")
    if case.stage in ("product", "ask") and (labels := _choices(chips)):
        aliases = [option.aliases for option in case.step.options] if case.step else [()] * len(labels)
        options = (
            Candidate(chip.id, (chip.label, *more)) for chip, more in zip(labels, aliases, strict=True)
        )
        return replace(context, expecting="choice", options=tuple(options))
    return replace(context, expecting="choice" if case.stage in ("clarify", "link") else "text")


def verdict_on(case: Case, text: str) -> Verdict | None:
    """None unless a fix is under way."""
    if case.stage not in ("fix", "instruct", "verify", "approval"):
        return None
    return verdict_in(text, asked_outright=case.asked_outright)


def _choices(chips: Sequence[Chip]) -> list[Chip]:
    return [chip for chip in chips if chip.id.removeprefix("case:").isdigit()]


def chip_meant(case: Case, chips: Sequence[Chip], reading: Reading, text: str) -> str | None:
    said = _plain(text)
    if case.stage == "review":
        return None
    if labelled := [chip.id for chip in chips if _plain(chip.label) == said.rstrip(".!")]:
        return labelled[0]
    offered = {chip.id for chip in chips}
    for chip_id, wording in (("case:unknown", _HAS_NOT_GOT_IT), ("skip", _NOTHING_TO_ADD)):
        if chip_id in offered and wording.fullmatch(said):
            return chip_id
    if (verdict := verdict_on(case, text)) in ("solved", "failed", "not_it"):
        return "case:failed" if verdict == "not_it" and case.stage == "verify" else f"case:{verdict}"
    if case.stage in ("fix", "instruct", "verify"):
        return None
    if case.stage == "consent":
        return {"yes": "case:go", "no": "case:decline"}.get(reading.intent) if reading.sure else None
    return _chosen(_choices(chips), offered, reading, is_short=len(said.split()) <= 5)


def _chosen(choices: list[Chip], offered: set[str], reading: Reading, *, is_short: bool) -> str | None:
    if reading.option:
        return reading.option
    if reading.ordinal is not None and -len(choices) <= reading.ordinal < len(choices):
        return choices[reading.ordinal].id
    if answers := [
        chip.id for chip in choices if re.match(rf"{reading.intent}\b", chip.label, re.IGNORECASE)
    ]:
        return answers[0] if len(answers) == 1 else None
    if reading.intent == "yes" and len(choices) == 1 and "case:other" in offered:
        return choices[0].id
    declines = is_short and (reading.intent == "no" or reading.skip) and not (reading.email or reading.phone)
    return next((id_ for id_ in ("case:other", "skip") if id_ in offered and declines), None)
