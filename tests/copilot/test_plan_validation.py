"""What is known of a plan without a database."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.plans.validation import (
    EmptyReference,
    fill_id_placeholders,
    insert_id_placeholders,
    resolve_references,
    validate_steps,
)
from deskbell.copilot.prompts import truncate_result
from deskbell.copilot.schemas import PlanStep
from deskbell.infra.errors import BadInput, NotAllowed

STAFF = CopilotCaller(None, None, "ben@example.com", "staff")
LIST = PlanStep("list_bookings", {"day": "2027-03-09"})


def cancel(booking):
    return PlanStep("cancel_booking", {"booking": booking})


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([], "has 0"),
        ([LIST] * 11, "1 to 10 steps, and this one has 11"),
        ([PlanStep("drop_tables", {})], "Step 1: There is no tool 'drop_tables'"),
        ([PlanStep("list_bookings", {})], "needs 'day'"),
        ([PlanStep("list_bookings", {"day": "2027-03-09", "tool": "block_time"})], "takes no 'tool'"),
        ([cancel("$step2.result.ids.0"), LIST], "step 2, which does not come before it"),
        ([LIST, cancel("$step2.result.id")], "step 2, which does not come before it"),
        ([LIST, cancel("$step0.result.id")], "step 0"),
        ([LIST, cancel("$step1.result.id")], "has no 'id'"),
        ([LIST, cancel("$step1.result.items.first.id")], "has no"),
        ([LIST, cancel("see $step1.result.ids.0")], "not a whole reference"),
    ],
)
def test_an_unsound_plan_is_rejected(steps, cause):
    with pytest.raises(BadInput, match=cause):
        validate_steps(STAFF, steps)


def test_a_sound_plan_passes_unless_the_role_falls_short():
    validate_steps(STAFF, [LIST, cancel("$step1.result.items[0].id"), *[cancel("$step1.result.ids.1")] * 8])
    with pytest.raises(NotAllowed, match="admin or an owner"):
        validate_steps(STAFF, [LIST, PlanStep("block_time", LIST.input)])


def test_lists_are_spliced_and_what_a_result_says_is_never_a_reference():
    results = [{"ids": ["T-1", "T-2"], "title": "$step2.result.id"}, {"id": "T-9", "ids": []}]
    planned = {"tickets": ["$step1.result.ids", "$step2.result.id"], "text": "$step1.result.title"}
    assert resolve_references(planned, results) == {
        "tickets": ["T-1", "T-2", "T-9"],
        "text": "$step2.result.id",
    }
    for empty in ("$step2.result.ids", "$step1.result.ids.2"):
        with pytest.raises(EmptyReference):
            resolve_references(empty, results)


@given(st.lists(st.sampled_from(["T-1", "T-7", "T-8", "$made", "$step1.result.id", "about T-7"])))
def test_only_the_ids_of_new_things_change_after_approval(values):
    renumbered = {"T-7": "T-8", "T-8": "T-9"}
    held = insert_id_placeholders({"tickets": values}, {0: ["T-7"], 2: ["T-8"]})
    assert fill_id_placeholders(held, {0: ["T-8"], 2: ["T-9"]}) == {
        "tickets": [renumbered.get(each, each) for each in values]
    }


def test_slimming_keeps_every_id_and_little_else():
    ids = [f"T-{number}" for number in range(30)]
    items = [{"id": each, "text": "word " * 500, "labels": [], "shown": {"link": "x"}} for each in ids]
    slim = truncate_result({"ids": ids, "items": items, "public": False})
    assert (slim["ids"], slim["items"][-1], slim["public"]) == (ids, "and 18 more", False)
    assert set(slim["items"][0]) == {"id", "text"} and len(slim["items"][0]["text"]) <= 160
