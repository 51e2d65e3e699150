"""Asking for the yes, and after a no, what to change."""

from deskbell.conversations.messages import Card, Chip, Question
from deskbell.flows.chips import confirm_chip, drop_chip, fixed_chip
from deskbell.flows.desk import Desk
from deskbell.flows.state import addable
from deskbell.flows.steps import applies
from deskbell.flows.summary import differences, summarize


def ask_to_confirm(desk: Desk, again: bool) -> Question:
    flow, words, summary = desk.flow, desk.words, summarize(desk.flow, desk.words, desk.now)
    if flow.state.rows_shown and (changes := differences(flow, words, flow.state.rows_shown, summary.rows)):
        desk.remark("summary_differs", changes=changes)
    desk.change(summary_shown=summary.fingerprint, rows_shown=summary.rows)
    change = flow.state.change
    others = {
        "seats:more": not change and flow.is_class,
        "change": not change,
        "change:when": change == "move",
    }
    line = f"ask_{change or 'confirm'}_again" if again else summary.asks
    return Question(
        summary.fingerprint,
        words(line, visit=summary.visit, when=summary.when),
        (confirm_chip(flow, words), *_offered(desk, others), drop_chip(flow, words)),
        Card("summary", words(f"summary_title_{change}" if change else "summary_title"), summary.rows),
    )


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
