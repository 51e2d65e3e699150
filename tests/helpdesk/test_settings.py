import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.business_settings.service import export_business
from deskbell.helpdesk.runbook import (
    Runbook,
    RunbookStep,
    next_step_after_failure,
    next_step_after_success,
    validate_runbook,
)
from deskbell.infra.errors import BadInput
from tests.support.helpdesk import helpdesk_at

VALID = helpdesk_at("https://example.com/tools")
TOOL = VALID["tools"][0]


def steps(*each):
    return {
        "runbooks": [{"key": "r", "name": "R", "steps": [{"key": f"s{n}"} | s for n, s in enumerate(each)]}]
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (steps({"ask": "?", "instruct": "!"}), "exactly one"),
        (steps({"ask": "?"}, {"ask": "?", "next": "s0"}), "only goes forward"),
        (steps({"instruct": "!", "event": "x"}), "does not belong"),
        (steps({"tool": "nothing"}), "not listed under `tools`"),
        (steps({"tool": "export_status"}), "needs export_id"),
        (steps({"verify": "!", "poll": "retry_export", "expect": {"a": "b"}}), "low-risk"),
        ({"tools": [TOOL | {"input": {"customer_id": "text"}}]}, "never takes it from the chat"),
        ({"tools": [TOOL | {"key": "create_booking"}]}, "built-in"),
        ({"tools": [TOOL | {"url": "file:///etc"}]}, "not a web address"),
        ({"bands": [{"high": 0.1, "low": 0.5}]}, "cannot be above"),
        ({"bands": [{"product": "mail"}]}, "not listed under `products`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_settings_that_could_not_work_are_refused_with_the_cause(open_shop, change, cause):
    with pytest.raises(BadInput, match=f"line 1: .*{cause}"):
        await open_shop(helpdesk=VALID | change)


async def test_a_file_without_a_helpdesk_keeps_it_and_it_is_exported(open_shop, runtime):
    shop = await open_shop(helpdesk=VALID)
    await shop.change(helpdesk=None)
    assert "EXP-504" in await export_business(runtime.database, shop.slug)


KEYS = st.none() | st.sampled_from("abcde")


@given(
    st.lists(
        st.tuples(st.sampled_from(["ask", "instruct", "verify"]), KEYS, st.booleans()), min_size=1, max_size=5
    )
)
def test_a_runbook_that_is_accepted_only_ever_moves_forward(plan):
    made = [
        RunbookStep(
            key=key,
            **{kind: "text", "next" if kind == "ask" else "otherwise": to},
            event="e" if kind == "verify" else None,
        )
        for key, (kind, to, _) in zip("abcde", plan, strict=False)
    ]
    runbook = Runbook(key="r", name="R", steps=tuple(made))
    if not list(validate_runbook(runbook)):
        for step, (_, _, worked) in zip(made, plan, strict=True):
            following = (
                next_step_after_success(runbook, step, {}, None)
                if worked
                else next_step_after_failure(runbook, step)
            )
            assert following is None or following.key > step.key
