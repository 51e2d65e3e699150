"""Common commands, read with no model. A pattern must match the whole message, so no wish is dropped."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct

from deskbell.copilot.caller import Caller
from deskbell.copilot.dates import days_gone_in, days_in
from deskbell.copilot.phrasings import ABOUT_A_DAY, LOOSELY, LOOSELY_ABOUT_A_DAY, PAST, PHRASINGS, POLITENESS
from deskbell.copilot.plans import Step
from deskbell.copilot.tools.naming import people_named, services_named
from deskbell.tickets.listing import NOBODY

_STATUSES = (
    {"close": "closed", "escalations": "escalated", "needs": "unfinished"}
    | dict.fromkeys(("resolve", "done", "fixed", "sorted"), "resolved")
    | dict.fromkeys(("reopen", "re-open", "new"), "open")
)
_PRIORITIES = {"urgent": "P1", "high": "P2", "normal": "P3", "medium": "P3", "low": "P4"}


class Shortcut(Struct, frozen=True):
    step: Step
    spelled_out: bool


def plainly(message: str) -> str:
    return re.sub(POLITENESS, "", " ".join(message.replace("’", "'").split()), flags=re.IGNORECASE)


def _matches(phrasings: Mapping[str, Sequence[str]], text: str) -> Iterator[tuple[str, dict[str, str]]]:
    for tool, patterns in phrasings.items():
        for pattern in patterns:
            if found := re.fullmatch(pattern, text, re.IGNORECASE):
                yield tool, {name: value for name, value in found.groupdict().items() if value}


def shortcut_for(caller: Caller, message: str) -> Shortcut | None:
    text = plainly(message)
    for tool, words in _matches(PHRASINGS, text):
        # A new ticket is worth a second look, "close T-4?" may be a question, and "high" is a guess.
        asks = message.endswith("?") and "text" not in words and " you " not in message
        doubtful = asks or tool == "create_ticket" or words.get("priority", "").lower() in _PRIORITIES
        # What is to be saved is taken as it was typed, with its lines and its full stop.
        words |= dict.fromkeys(words.keys() & {"text", "title"}, message.partition(":")[2].strip())
        return Shortcut(Step(tool, _input(caller, words)), spelled_out=not doubtful)
    step = _about_a_day(caller, ABOUT_A_DAY, text)
    return Shortcut(step, spelled_out=False) if step else None


def loose_step(caller: Caller, text: str) -> Step | None:
    for tool, words in _matches(LOOSELY, text):
        return Step(tool, _input(caller, words))
    if re.fullmatch(r"(?i)(?:who|what)(?:'?s| is) next", text):
        return Step("list_bookings", {"day": caller.today.isoformat(), "still_to_come": True})
    # To the reader of dates, "busy tomorrow" rules tomorrow out.
    return _about_a_day(caller, LOOSELY_ABOUT_A_DAY, re.sub(r"(?i)^how busy (?:are we|is it|is) ", "", text))


def _about_a_day(caller: Caller, phrasings: Mapping[str, Sequence[str]], text: str) -> Step | None:
    is_past, business = re.search(PAST, text, re.IGNORECASE), caller.business
    days = (days_gone_in if is_past else days_in)(caller, text)
    for tool, words in _matches(phrasings, days.rest if days else text):
        if is_past and tool != "list_bookings":
            continue
        named = [
            (people_named if name == "staff" else services_named)(business, said)
            for name, said in words.items()
        ]
        if all(len(each) == 1 for each in named):
            return Step(tool, (days.as_input if days else {}) | words)
    return None


def _input(caller: Caller, words: dict[str, str]) -> dict[str, object]:
    if words.pop("mine", None) or words.get("assignee", "").lower() in ("me", "myself"):
        words["assignee"] = caller.person
    tidy: dict[str, Callable[[str], object]] = {
        "ticket": lambda number: f"T-{int(number)}",
        "other": lambda number: f"T-{int(number)}",
        "assignee": lambda said: NOBODY if said.lower() in ("unassign", "unassigned") else said,
        "kind": str.lower,
        "tickets": lambda said: [f"T-{int(number)}" for number in re.findall(r"\d+", said)],
        "priority": lambda said: _PRIORITIES.get(said.lower(), said.upper()),
        "status": lambda said: _STATUSES.get(said.lower(), said.lower().replace(" ", "_")),
    }
    return {name: tidy.get(name, str)(value) for name, value in words.items()}
