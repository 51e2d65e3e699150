"""Our own parsers give a result or a clear refusal, and their work grows only as their input does."""

import json
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pytest
import yaml

from deskbell.business_settings.business_file import read_blueprint
from deskbell.calendars.ical.parser import split_components
from deskbell.conversations.wording import Wording, stock_lines, wording_error
from deskbell.copilot.plans.validation import EmptyReference, find_references, resolve_references
from deskbell.database.pagination import decode_cursor
from deskbell.flows.template import read_template, stock_template_file, stock_template_names
from deskbell.helpdesk.runbook import Runbook, parse_answer_by_example, validate_runbook
from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.errors import AppError
from deskbell.infra.validation import parse_fields
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.hours import DateOverrides, WeeklyHours, WeeklyTime
from deskbell.understanding.context import ReaderContext
from deskbell.understanding.dates.parser import parse_when
from tests.fuzzing.junk import WORDS, spoiled
from tests.support.calendars import calendar, meeting
from tests.support.helpdesk import helpdesk_at

NOW = ReaderContext(now=datetime(2027, 12, 31, 23, 30), locale="en-GB", expecting="slots")
RESULTS = [{"id": "a", "items": [{"id": "b"}]}]


def reads_back(kind, raw):
    parsed = parse_fields(raw, kind)
    assert to_plain(from_plain(to_plain(parsed), kind)) == to_plain(parsed)


def reword(line):
    if not wording_error(key := next(iter(stock_lines())), line):
        assert "{business}" not in Wording("Shop", {key: line})(key)


def follow(text):
    with suppress(EmptyReference):
        if all(each.number == 1 for each in find_references(text)):
            resolve_references(text, RESULTS)


# Each parser, and the pieces that its input is made of.
PARSERS = {
    "times": (
        lambda text: parse_when(text, NOW),
        "next |last |in |after |before |not |or |and |to |from |between |the |of |at |half |past |"
        "quarter |week |weeks |days |months |years |monday |fri |tomorrow |noon |midnight |morning |feb |"
        "december |end |every |"
        "pm |am |UTC|EST |+|-|/|:|.|, | |0|1|12|24|29|31|60|99|9999|0001|2027|th |st ",
    ),
    "hours": (
        lambda text: reads_back(WeeklyHours, {"mon": text}),
        "09:00-|17:00|24:00|0|9|12|:|.|30|-| to |am|pm|,|closed",
    ),
    "weekdays": (lambda text: reads_back(WeeklyHours, {text: "09:00-17:00"}), "mon|sun|thurs|-|,| to |.| "),
    "dates": (lambda text: reads_back(DateOverrides, {text: []}), "2027-|0001-|9999-|12-|02-|31|01|W|-"),
    "timetable": (lambda text: reads_back(WeeklyTime, text), "mon|fri |-|,| |18:00|24:00|6|pm"),
    "wording": (reword, "{|}|{business}|business|0|.|__class__|!r|:>999|a| "),
    "examples": (lambda text: parse_answer_by_example(text[:100], text), "EX-|1|42|(|\\|[|#| |.|*"),
    "references": (follow, "$step1.result|$step|1|.result|.id|.items|.0|[0]|[|.|999"),
    "cursors": (decode_cursor, "WyIy|MDI3|LTAx|W1tb|=|A|-|_|Il0"),
    "icalendar": (
        lambda text: list(split_components(b"BEGIN:VCALENDAR\n" + text.encode(errors="surrogatepass"))),
        "BEGIN:VEVENT\n|END:VEVENT\n|BEGIN:X\n|END:X\n|END:VCALENDAR\n|BEGIN:|END:|DTSTART:1\n|\r| |;|:",
    ),
    "yaml": (
        lambda text: YamlFile("a.yaml", text.encode(errors="surrogatepass")),
        "a: |- |\n|  |[|]|{|}|, |&a |*a |? |!!binary |<<: |---\n|'|\"|\\U|\\ud800|FFFFFFFF|%YAML |#|>",
    ),
}


@pytest.mark.parametrize("name", PARSERS)
def test_any_text_is_read_or_refused(name, dice, effort):
    parse, pieces = PARSERS[name][0], PARSERS[name][1].split("|")
    for _ in range(200 * effort):
        parts = [dice.choice(pieces if dice.random() < 0.97 else WORDS) for _ in range(dice.randint(1, 8))]
        text = "".join(parts)[:2000]
        try:
            parse(text)
        except AppError as refusal:
            assert 0 < len(str(refusal)) < 2200
        except Exception as error:
            raise AssertionError(ascii(text)) from error


def steps_taken(parse, text):
    """Calls and returns, which a busy machine does not change. A regular expression counts as one."""
    steps = 0

    def count(*_):
        nonlocal steps
        steps += 1

    sys.setprofile(count)
    try:
        with suppress(AppError):
            parse(text)
    finally:
        sys.setprofile(None)
    return steps


@pytest.mark.parametrize("name", PARSERS)
def test_work_grows_no_faster_than_the_text(name, dice, effort):
    parse, pieces = PARSERS[name][0], PARSERS[name][1].split("|")
    for _ in range(4 * effort):
        first, second = ("".join(dice.choices(pieces, k=dice.randint(1, 2))) for _ in range(2))
        short, long = (steps_taken(parse, first * times + second * times) for times in (25, 100))
        assert long < 6 * short + 2000, (first, second)


def test_a_calendar_nested_without_end_is_refused():
    with pytest.raises(AppError, match="more than 20 deep"):
        list(split_components(calendar(*["BEGIN:X"] * 1000, meeting("09:00", "10:00"))))


def file_of(values):
    return YamlFile("a.yaml", json.dumps(values, ensure_ascii=False).encode(errors="ignore"))


def read_spoiled(read, document, dice, count):
    read(file_of(document))
    for _ in range(count):
        with suppress(AppError):
            read(file_of(spoiled(dice, document)))


def test_a_spoiled_business_file_is_read_or_refused(dice, effort, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/template-authors/business-file.md").read_text()
    examples = [each.partition("```")[0] for each in manual.split("```yaml")[1:]]
    for example in examples:
        document = yaml.load(examples[0], yaml.BaseLoader) | yaml.load(example, yaml.BaseLoader)
        read_spoiled(lambda file: read_blueprint(file, tmp_path), document, dice, 25 * effort)


@pytest.mark.parametrize("name", stock_template_names())
def test_a_spoiled_template_is_read_or_refused(name, dice, effort):
    read_spoiled(read_template, stock_template_file(name).values, dice, 10 * effort)


def test_a_spoiled_runbook_is_read_or_refused(dice, effort):
    (runbook,) = helpdesk_at("https://product.invalid")["runbooks"]
    read_spoiled(lambda file: list(validate_runbook(file.read(Runbook))), runbook, dice, 100 * effort)
