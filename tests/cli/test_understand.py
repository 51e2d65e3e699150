import io
import json

import pytest

from deskbell.cli.understand import understand
from deskbell.infra.errors import BadInput, TooLarge

NOW = "2027-03-08T10:00:00"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*lines):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
        understand()
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_each_line_is_answered(run):
    proposed = {"date": "2027-03-09", "time": "15:00"}
    request, reply = run(
        json.dumps({"id": "1", "text": "Can I book an afternoon next week?", "now": NOW}),
        "",
        json.dumps(
            {"id": 2, "text": "yes, 3pm", "now": NOW, "expecting": "confirmation", "proposed": proposed}
        ),
    )
    assert request == {
        "id": "1", "intent": "book", "dates": ["2027-03-15", "2027-03-21"], "times": ["12:00", "17:00"],
        "name": None, "email": None, "phone": None, "sure": True,
    }  # fmt: skip
    assert (reply["id"], reply["intent"]) == (2, "yes")


@pytest.mark.parametrize(
    ("line", "error", "cause"),
    [
        ("{", BadInput, "line 1"),
        (json.dumps({"id": "1", "text": "hi"}), BadInput, "now"),
        (json.dumps({"id": "1", "text": "a" * 10_001, "now": NOW}), TooLarge, "10,000 characters"),
    ],
    ids=["not JSON", "no time", "too long"],
)
def test_a_bad_line_is_refused_with_its_cause(run, line, error, cause):
    with pytest.raises(error, match=cause):
        run(line)
