"""Logs are JSON Lines that say where something failed, and never quote anyone."""

import json
import logging

import pytest
import structlog

from deskbell.infra.logs import configure_logs

PERSONAL = "mia.roy@example.com"


@pytest.fixture
def logged(capsys):
    def read():
        written = capsys.readouterr().err
        assert PERSONAL not in written
        return [json.loads(line) for line in written.splitlines()]

    handlers, usual = logging.getLogger().handlers[:], structlog.get_config()
    yield read
    logging.getLogger().handlers[:] = handlers
    structlog.configure(**usual)


async def test_a_failed_request_is_logged_by_place_and_kind_alone(visitor, monkeypatch, logged):
    async def clash(runtime, *_):
        try:
            await runtime.database.fetch_global_row(
                "INSERT INTO counters VALUES ($1, '', 1), ($1, '', 1)", PERSONAL
            )
        except Exception as error:
            raise ValueError(PERSONAL) from error

    configure_logs()
    monkeypatch.setattr("deskbell.api.visitor.conversations.send_message", clash)
    assert (await visitor.post(text=PERSONAL)).status_code == 500
    [entry] = logged()
    assert (entry["level"], entry["error"], entry["route"][-9:]) == ("error", "ValueError", "/messages")
    assert "UniqueViolationError 23505 counters_pkey" in entry["trace"]
    assert entry["trace"][-2].endswith(" clash")


def test_libraries_log_in_the_same_form_or_not_at_all(logged):
    configure_logs()
    error = KeyError(PERSONAL)
    logging.getLogger("uvicorn.error").error("Exception in ASGI application\n", exc_info=error)
    logging.getLogger("asyncio").error(
        f"Task exception was never retrieved\nfuture: {error!r}", exc_info=error
    )
    logging.getLogger("pgqueuer").error("Job failed: %s", PERSONAL, exc_info=ExceptionGroup("", [error]))
    logging.getLogger("pypdf").warning(f"Odd text: {PERSONAL}")
    assert [(each["library"], each["trace"][0]) for each in logged()] == [
        (library, "KeyError") for library in ("uvicorn", "asyncio", "pgqueuer")
    ]
