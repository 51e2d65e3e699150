"""The commands, each in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.shop import USUAL

DESKBELL = str(Path(sys.executable).with_name("deskbell"))


@pytest.fixture
def deskbell(app, data_dir):
    """Shares the tests' database, as a command shares a running server's."""

    def run(*arguments, given=""):
        environment = os.environ | {"DESKBELL_DATA_DIR": data_dir}
        command = [DESKBELL, *map(str, arguments)]
        return subprocess.run(command, input=given, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.slow
async def test_a_business_is_applied_exported_keyed_taught_and_asked(deskbell, http, tmp_path):
    (file := tmp_path / "shop.yaml").write_text(
        json.dumps(USUAL | {"slug": "cli", "owner_email": "o@example.com"})
    )
    assert deskbell("tenant", "apply", file).returncode == 0
    assert "name: Corner Cuts" in deskbell("tenant", "export", "cli").stdout
    headers = {"Authorization": f"Bearer {deskbell('tenant', 'key', 'cli').stdout.strip()}"}
    assert (await http.get("/api/v1/cli/admin/bookings", headers=headers)).json() == {
        "items": [],
        "next": None,
    }
    assert "/dashboard/sign-in/" in deskbell("login-link", "o@example.com").stdout
    assert deskbell("tenant", "member", "cli", "s@example.com", "staff").returncode == 0
    link = deskbell("login-link", "s@example.com", "--reset", "--no-two-step").stdout
    assert (
        "Choose a new password" in (await http.get("/dashboard" + link.split("/dashboard")[1].strip())).text
    )

    (faq := tmp_path / "faq.csv").write_text(
        "id;question;answer\nparking;Where can I park?;Behind the shop.\n"
    )
    assert deskbell("kb", "import", "cli", faq).stdout.startswith("1 added")
    asked = '{"id": "1", "text": "where do I park"}\n{"id": "2", "text": "when are you open?"}\n'
    answers = map(json.loads, deskbell("kb", "ask", "cli", given=asked).stdout.splitlines())
    assert [(each["outcome"], each["articles"]) for each in answers] == [
        ("answer", ["parking"]),
        ("fact", ["parking"]),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tenant", "apply", "missing.yaml"], "missing.yaml"),
        (["tenant", "key", "nobody"], "no business 'nobody'"),
        (["login-link", "stranger@example.com"], "runs no business"),
        (["serve", "--port", "99999"], "cannot listen"),
    ],
)
def test_a_refusal_is_one_line_on_standard_error(deskbell, arguments, cause):
    result = deskbell(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


@pytest.mark.slow
def test_flow_test_fails_on_an_example_that_does_not_hold(deskbell, tmp_path):
    (file := tmp_path / "mine.yaml").write_text("""
        name: Mine
        steps: [{kind: service}, {kind: contact}, {kind: slots}, {kind: confirm}]
        starter: {hours: {mon: ["09:00-17:00"]}, services: [{key: call, name: Call, minutes: 30}]}
        examples:
          - {name: Right, chat: [{tap: book, step: contact}]}
          - {name: Wrong, chat: [{tap: book, step: done}]}
    """)
    result = deskbell("flow", "test", file)
    assert (result.returncode, "FAILED  Wrong" in result.stdout, "1 of 2" in result.stdout) == (1, True, True)
