"""Asking for the yes, and after a no, what to change."""

from deskbell.conversations.messages import Card, Chip, Question
from deskbell.flows.chips import confirm_chip, drop_chip, fixed_chip
from deskbell.flows.desk import Desk
from deskbell.flows.state import addable
from deskbell.flows.steps import applies
from deskbell.flows.summary import Summary, corrections_in_words, differences, summarize


def ask_to_confirm(desk: Desk, again: bool) -> Question:
    flow, words, summary = desk.flow, desk.words, summarize(desk.flow, desk.words, desk.now)
    corrections = corrections_in_words(flow, words) if flow.is_amending else None
    if corrections == "":
        return _ask_what_to_correct(desk, summary)
    earlier = () if corrections else flow.state.rows_shown
    if earlier and (changes := differences(flow, words, earlier, summary.rows)):
        desk.remark("summary_differs", changes=changes)
    desk.change(summary_shown=summary.fingerprint, rows_shown=summary.rows)
    change = flow.state.change
    others = {
        "seats:more": change in (None, "amend") and flow.is_class,
        "seats:fewer": change == "amend" and flow.seats > 1,
        "change": not change,
        "change:when": change == "move",
    }
    line = f"ask_{change or 'confirm'}_again" if again else summary.asks
    return Question(
        summary.fingerprint,
        words(line, visit=summary.visit, when=summary.when, changes=corrections),
        (confirm_chip(flow, words), *_offered(desk, others), drop_chip(flow, words)),
        Card("summary", words(f"summary_title_{change}" if change else "summary_title"), summary.rows),
    )


def _ask_what_to_correct(desk: Desk, summary: Summary) -> Question:
    flow, words = desk.flow, desk.words
    desk.change(summary_shown=None)
    details = {
        "seats:more": flow.is_class,
        "seats:fewer": flow.seats > 1,
        "change:name": True,
        "change:email": True,
        "change:phone": True,
        "change:address": flow.address_step is not None,
    }
    text = words("ask_what_to_amend", visit=summary.visit, when=summary.when)
    return Question("amend", text, (*_offered(desk, details), drop_chip(flow, words)))


def _offered(desk: Desk, chips: dict[str, bool]) -> list[Chip]:
    return [fixed_chip(desk.words, id_) for id_, offered in chips.items() if offered]


def ask_what_to_change(desk: Desk) -> Question:
    flow, words = desk.flow, desk.words
    own = [step for step in flow.steps if step.label and step.kind != "consent" and applies(flow, step)]
    visit = {
        "change:when": True,
        "change:service": len(desk.business.services) > 1,
        "add": bool(addable(flow)),
        "change:staff": flow.has_a_choice_of_staff,
        "seats:more": flow.is_class,
        "seats:fewer": flow.seats > 1,
        "change:address": any(step.kind == "address" for step in own),
    }
    removable = flow.services if len(flow.services) > 1 else []
    chips = (
        *_offered(desk, visit),
        *(Chip(f"remove:{each.key}", words("chip_remove_service", service=each.name)) for each in removable),
        *(Chip(f"change:answer:{step.name}", str(step.label)) for step in own if step.kind != "address"),
        *(fixed_chip(words, id_) for id_ in ("change:attendee", "change:contact", "change:note", "cancel")),
        fixed_chip(words, "book", "keep"),
    )
    return Question("change", words("ask_what_to_change"), chips)
