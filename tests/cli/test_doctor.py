"""Each fault is made for real, and the doctor must name it."""

from types import SimpleNamespace

import pytest
from litestar import Litestar, Request, Response, get
from msgspec.structs import replace

from deskbell.cli.doctor import (
    _collect_database_findings,
    check_database,
    check_machine,
    check_services,
    check_settings,
)
from deskbell.database.migrations import migrate
from deskbell.database.startup import DatabaseUrls
from deskbell.infra.settings import Settings
from deskbell.runtime import open_runtime
from deskbell.tenants.secrets import set_secret
from tests.support.databases import ask, run_command
from tests.support.servers import free_socket, serving
from tests.support.shop import Shop


def faults(findings):
    found = [each for each in findings if each.level == "FAULT"]
    assert all(each.remedy for each in found)
    return " ".join(f"{each.text} {each.remedy}" for each in found)


@pytest.fixture
def closed_port():
    with free_socket() as held:  # Bound, so nobody else's, but not listening.
        yield held.getsockname()[1]


async def test_it_exits_non_zero_for_a_fault_migrates_nothing_and_shows_no_secret(new_database):
    settings, urls = await new_database()
    before = await run_command(settings, "doctor")
    assert (before.status, before.errors) == (1, "deskbell: 1 fault found\n")
    assert b"Run `deskbell migrate`" in before.output
    assert await ask(urls.owner, "SELECT to_regclass('tenants')") is None
    await migrate(urls)
    after = await run_command(settings, "doctor")
    assert (after.status, b"FAULT" in after.output, settings.secret.encode() in after.output) == (
        0,
        False,
        False,
    )


async def test_faults_in_the_database_are_named(new_database, database_urls):
    settings, urls = await new_database()
    await migrate(urls)

    async def found(app=urls.app, owner=urls.owner, **changed):
        return faults(
            await _collect_database_findings(replace(settings, **changed), DatabaseUrls(app, owner))
        )

    async with open_runtime(settings, urls.app) as runtime:
        shop = await Shop.open(SimpleNamespace(state=SimpleNamespace(runtime=runtime)), None, {})
        async with shop.transaction() as tx:
            await set_secret(tx, settings, "token", "x")
    assert await found() == ""
    assert "secret does not open" in await found(secret="other" * 8)
    assert "bypasses row-level security" in await found(app=urls.owner)
    assert "BYPASSRLS" in await found(owner=urls.app)
    assert "different databases" in await found(owner=database_urls.owner)
    assert '"nobody" does not exist' in await found(app=urls.app.replace("deskbell_app", "nobody"))
    assert "Notifications do not arrive" in await found(direct_database_url=urls.app.replace("own_", "gone_"))
    late = """INSERT INTO pgqueuer (priority, status, entrypoint, execute_after)
              VALUES (0, 'queued', 'mail', '2000-01-01')"""
    for change, cause in [
        (late, "late: 1 mail. Start `deskbell serve`"),
        ("ALTER TABLE bookings DISABLE ROW LEVEL SECURITY", "is off for: bookings"),
        ("UPDATE alembic_version SET version_num = '9999'", "too old"),
    ]:
        await ask(urls.owner, change)
        assert cause in await found()


def test_a_database_out_of_reach_is_named_without_its_password(closed_port):
    found = faults(
        check_database(Settings(database_url=f"postgresql://app:hunter2@127.0.0.1:{closed_port}/x"))
    )
    assert ("cannot be used" in found, "DESKBELL_SECRET is not set" in found, "hunter2" in found) == (
        True,
        True,
        False,
    )


def test_nothing_is_made_or_downloaded(tmp_path):
    settings = Settings(data_dir=f"{tmp_path}/data", cache_dir=f"{tmp_path}/cache", embedding_model="no/such")
    assert "will download no/such" in " ".join(each.text for each in check_machine(settings))
    assert [each.text for each in check_database(settings)] == [
        f"There is no database in {tmp_path}/data yet."
    ]
    (tmp_path / "data/postgres").mkdir(parents=True)
    assert "programs are missing" in next(check_database(settings)).text
    assert [each.name for each in tmp_path.rglob("*")] == ["data", "postgres"]


@pytest.mark.parametrize(
    ("settings", "environment", "cause"),
    [
        ({}, {"DESKBELL_DATABSE_URL": "x"}, "Did you mean DESKBELL_DATABASE_URL?"),
        ({"public_url": "http://desk.example.com"}, {}, "in the clear"),
        ({"trusted_proxies": "proxy.local"}, {}, "DESKBELL_TRUSTED_PROXIES is wrong"),
        (
            {"plans": "missing.yaml", "stripe_key": "sk_test_1", "stripe_webhook_secret": "x"},
            {},
            "missing.yaml",
        ),
    ],
)
def test_faults_in_the_settings_are_named(settings, environment, cause):
    assert cause in faults(check_settings(Settings(**settings), environment))


async def test_configured_servers_are_tried_and_sent_nothing(app, smtp, closed_port):
    @get("/models")
    async def models(request: Request) -> Response:
        return Response({}, status_code=200 if request.headers["authorization"] == "Bearer right" else 401)

    async with serving(Litestar([models], openapi_config=None, logging_config=None)) as address:
        sound = replace(app.state.runtime.settings, main_model="m", model_url=address, model_api_key="right")
        assert [each.level for each in await check_services(sound)] == ["ok", "ok"]
        for changed, cause in [
            ({"model_api_key": "wrong"}, "refuses the key"),
            ({"main_model": None}, "DESKBELL_MAIN_MODEL"),
            ({"model_url": f"http://127.0.0.1:{closed_port}"}, "DESKBELL_MODEL_URL"),
            ({"searxng_url": address}, "DESKBELL_SEARXNG_URL"),
            ({"smtp_url": f"smtp://127.0.0.1:{closed_port}"}, "DESKBELL_SMTP_URL"),
            ({"mail_from": Settings().mail_from}, "DESKBELL_MAIL_FROM"),
        ]:
            assert cause in faults(await check_services(replace(sound, **changed)))
    assert smtp.messages == []
