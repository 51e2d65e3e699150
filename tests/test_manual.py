"""The manual's commands and examples are real."""

import asyncio
import json
import os
import re
import shlex
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from deskbell.api.visitor.widget import WidgetAppearance
from deskbell.billing.plans import PlanCatalog
from deskbell.business_settings.business_file import read_blueprint
from deskbell.cli.main import build_parser
from deskbell.database.migrations import migrate
from deskbell.database.startup import MAJOR_VERSION, DatabaseUrls
from deskbell.flows.schemas import PickerWeek
from deskbell.flows.template import read_template
from deskbell.helpdesk.evidence import ProductEvent
from deskbell.helpdesk.settings import Helpdesk, validate_helpdesk
from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.paths import cache_dir
from deskbell.infra.settings import Settings, load_settings
from deskbell.infra.yaml_file import YamlFile
from deskbell.replay.examples import replay_example
from deskbell.runtime import open_runtime
from tests.support.databases import ask
from tests.support.shop import Shop

TOP = Path(__file__).parents[1]
DOCS = TOP / "docs"
PATHS = [TOP / "README.md", TOP / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
PAGES = {path.name: path for path in PATHS}
SOURCES = {".py", ".ts", ".json", ".html"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(), re.DOTALL | re.MULTILINE)


def prose(path):
    return re.sub(r"^```.*?^```", "", path.read_text(), flags=re.DOTALL | re.MULTILINE)


def links_in(path):
    """Each relative link's file and anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(path))
    return [(Path(os.path.normpath(path.parent / (file or path.name))), anchor) for file, anchor in found]


def anchors_in(path):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def example_in(page):
    return YamlFile(page, blocks(page, "yaml")[0].encode())


def commands_in(page):
    """The arguments of each `deskbell` command in its shell examples."""
    found = re.findall(r"\bdeskbell ([a-z][^\n<>|#]*)", "".join(blocks(page, "(?:sh|console)")))
    return [shlex.split(each) for each in found]


@pytest.fixture
def shell(app, data_dir, tmp_path):
    """Runs an example as it stands, in a folder that has the files which the manual shows."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "business.yaml").write_text(blocks("business-file.md", "yaml")[0])
    (tmp_path / "wiki").mkdir()
    for name, language in (("faq.csv", "csv"), ("faq.jsonl", "json"), ("closing.md", "markdown")):
        (tmp_path / "wiki" / name).write_text(blocks("importing.md", language)[0])
    environment = os.environ | {
        "DESKBELL_DATA_DIR": data_dir,
        "PATH": f"{sys.prefix}/bin:{os.environ['PATH']}",
    }
    return lambda script: subprocess.check_output(
        ["sh", "-ec", script], cwd=tmp_path, env=environment, text=True, timeout=120
    )


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_a_heading_that_exist(page):
    for file, anchor in links_in(PAGES[page]):
        assert file.exists()
        assert not anchor or anchor in anchors_in(file), file.name


def test_the_readme_lists_every_page_and_no_two_share_a_name():
    assert {file for file, _ in links_in(PATHS[0])} >= set(PATHS[1:])
    assert len(PAGES) == len(PATHS)


def test_the_pages_that_the_code_names_exist():
    folders = ("backend/deskbell", "benchmarks", "scripts", "tests", "widget/src")
    sources = [path for folder in folders for path in (TOP / folder).rglob("*") if path.suffix in SOURCES]
    text = "".join(path.read_text() for path in [*sources, TOP / "docker-compose.yml"])
    named = set(re.findall(r"(?<![\w/])docs/[\w/-]+\.md", text))
    assert named
    assert {name for name in named if not (TOP / name).exists()} == set()


@pytest.mark.parametrize("page", PAGES)
def test_the_modules_that_a_page_names_exist(page):
    named = re.findall(r"`((?:\w+/)+\w+\.py)`", PAGES[page].read_text())
    roots = (TOP, TOP / "backend/deskbell", TOP / "backend/deskbell/dashboard")
    assert [name for name in named if not any((root / name).exists() for root in roots)] == []


@pytest.mark.parametrize("page", PAGES)
def test_every_command_and_option_that_a_page_names_exists(page, capsys):
    for arguments in commands_in(page):
        build_parser().parse_args(arguments)
    for named in re.findall(r"`deskbell ([a-z][^`]*)`", PAGES[page].read_text()):
        command = takewhile(lambda word: re.fullmatch("[a-z][a-z-]*", word), named.split()[:2])
        with pytest.raises(SystemExit, match="0"):
            build_parser().parse_args([*command, "--help"])
        usage = capsys.readouterr().out
        assert [option for option in re.findall(r"--[a-z-]+", named) if option not in usage] == []


@pytest.mark.slow
async def test_a_newcomers_commands_make_a_business_that_answers_and_takes_bookings(shell, http, travel):
    apply, _crawl, link, _serve = blocks("README.md", "sh")[1].splitlines()
    assert "/dashboard/sign-in/" in shell(f"{apply}\n{link}")
    (learn,) = [line for line in blocks("importing.md", "sh")[0].splitlines() if "wiki/" in line]
    assert shell(learn).startswith("4 added")

    travel("2027-03-01T08:00Z")
    *_, header, address, _, body = shlex.split(blocks("owner-api.md", "sh")[0].replace("\\\n", ""))
    key = shell("deskbell tenant key harbour-hair").strip()
    headers = dict([header.replace("$KEY", key).split(": ")])
    booked = await http.post(address.removeprefix("https://HOST"), headers=headers, json=json.loads(body))
    assert (booked.status_code, booked.json()["name"]) == (201, "Mia Roy")


async def test_the_roles_of_your_own_postgresql_are_enough(database_urls):
    """Under another name, since the embedded database has roles and a database of these."""
    script = blocks("deployment.md", "sql")[0].replace("deskbell", "manual")
    psql = cache_dir(load_settings()) / f"postgresql-{MAJOR_VERSION}/bin/psql"
    command = [psql, "--no-psqlrc", "--set=ON_ERROR_STOP=1", database_urls.owner]
    await asyncio.to_thread(subprocess.run, command, input=script, text=True, check=True)
    given = (database_urls.app, database_urls.owner)
    urls = DatabaseUrls(*(re.sub("/deskbell(?=_app@|_owner@|[?])", "/manual", url) for url in given))
    await migrate(urls)
    async with open_runtime(Settings(), urls.app) as runtime:
        shop = await Shop.open(SimpleNamespace(state=SimpleNamespace(runtime=runtime)), None, {})
        assert list((await shop.business()).services) == ["cut", "colour"]
    assert await ask(urls.owner, "SELECT count(*) FROM services") == 2


def test_the_commands_that_need_no_business_print_what_the_manual_says(shell, tmp_path):
    command, printed = blocks("understanding.md", "console")[0].removeprefix("$ ").splitlines()
    assert json.loads(shell(command)) == json.loads(printed)
    event = "BEGIN:VEVENT\nUID:1\nDTSTART:20270309T090000Z\nDTEND:20270309T100000Z\nEND:VEVENT"
    (tmp_path / "work.ics").write_text(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
    assert len(json.loads(shell(blocks("services.md", "sh")[0]))) == 1


@pytest.mark.parametrize(("page", "number"), [("business-file.md", 1), ("widget.md", 0)])
def test_each_part_of_a_business_file_fits_into_the_whole(page, number):
    part = yaml.safe_load(blocks(page, "yaml")[number])
    whole = yaml.safe_load(blocks("business-file.md", "yaml")[0]) | part
    assert read_blueprint(YamlFile(page, json.dumps(whole).encode()), DOCS).services


@pytest.mark.parametrize(
    ("page", "number", "shape"),
    [
        ("visitor-api.md", 0, WidgetAppearance),
        ("visitor-api.md", 3, PickerWeek),
        ("runbooks.md", 1, ProductEvent),
    ],
)
def test_each_json_example_has_its_real_shape(page, number, shape):
    example = json.loads(blocks(page, "json")[number])
    assert to_plain(from_plain(example, shape)).keys() >= example.keys()


def test_the_plans_are_valid():
    assert [plan.key for plan in example_in("services.md").read(PlanCatalog).plans] == ["solo", "team"]


def test_the_business_file_is_valid():
    assert len(read_blueprint(example_in("business-file.md"), DOCS).services) == 2


async def test_the_template_replays(runtime):
    template = read_template(example_in("templates.md"))
    assert (await replay_example(runtime, template, template.examples[0])).failure is None


def test_the_helpdesks_settings_are_valid():
    assert list(validate_helpdesk(example_in("runbooks.md").read(Helpdesk))) == []
