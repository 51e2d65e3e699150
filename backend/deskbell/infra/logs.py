"""Structured logs on standard error. They carry ids and the names of errors, never what people wrote."""

import logging
import sys
from traceback import walk_tb

import structlog
from structlog.typing import EventDict

# Other libraries, such as the document parsers, quote their input.
LOGGED_LIBRARIES = ("uvicorn", "asyncio", "pgqueuer")


def _redact_exception(_logger: object, _level: str, event: EventDict) -> EventDict:
    """Keeps only an error's type and stack, since its message may quote a row or a visitor."""
    error = event.pop("exc_info", None)
    if error is True:
        error = sys.exception()
    trace: list[str] = []
    seen = set[int]()
    while isinstance(error, BaseException) and id(error) not in seen:
        seen.add(id(error))
        event.setdefault("error", type(error).__name__)
        places = [
            f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
            for frame, line in walk_tb(error.__traceback__)
        ]
        trace[:0] = [*places, f"{type(error).__name__} {_error_code(error)}".strip()]
        event["trace"] = trace
        error = (
            error.exceptions[0]
            if isinstance(error, BaseExceptionGroup)
            else error.__cause__ or error.__context__
        )
    return event


def _error_code(error: BaseException) -> str:
    """The codes of a database or system error, which hold no one's data."""
    codes = [getattr(error, name, None) for name in ("sqlstate", "constraint_name", "errno")]
    return " ".join(str(code) for code in codes if code)


class _LibraryHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if (library := record.name.partition(".")[0]) in LOGGED_LIBRARIES:
            message = record.getMessage() if library == "uvicorn" else str(record.msg).partition("\n")[0]
            error = record.exc_info[1] if record.exc_info else None
            structlog.get_logger().log(record.levelno, message.strip(), library=library, exc_info=error)


_LIBRARY_HANDLER = _LibraryHandler(logging.WARNING)


def configure_logs() -> None:
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            _redact_exception,
            structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer(),
        ],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    logging.getLogger().addHandler(_LIBRARY_HANDLER)
