"""The embedded PostgreSQL, used by real processes that come, go and are killed."""

import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import ExitStack

import asyncpg
import pytest

from deskbell.database.embedded import Cluster
from deskbell.database.startup import MAJOR_VERSION, open_database
from deskbell.infra.errors import Unavailable
from deskbell.infra.paths import cache_dir
from deskbell.infra.settings import Settings, load_settings
from tests.support.databases import ask

CACHE = cache_dir(load_settings())
root_only = pytest.mark.skipif(os.geteuid() != 0, reason="only root runs PostgreSQL as another user")

# Says "ready" once it has the database, and leaves when its input closes.
USER = """
import os, sys
from deskbell.database.startup import open_database
from deskbell.infra.settings import Settings

data, cache, *uid = sys.argv[1:]
if uid:  # After the imports, which may be in root's home.
    os.setgid(int(uid[0]))
    os.setuid(int(uid[0]))
with open_database(Settings(data_dir=data, cache_dir=cache)):
    print("ready", flush=True)
    sys.stdin.read()
"""


def database_in(data):
    return open_database(Settings(data_dir=str(data), cache_dir=str(CACHE)))


def pid_file(data):
    return data / "postgres/postmaster.pid"


def server_pid(data):
    return int(pid_file(data).read_text().split()[0])


def leave(*users):
    for user in users:
        user.stdin.close()
    assert [user.wait() for user in users] == [0] * len(users)


@pytest.fixture(scope="module")
def data(top):
    """Made once, because that takes a second. Every test leaves it stopped."""
    with database_in(top / "data"):
        return top / "data"


@pytest.fixture
def moved_to(data):
    places = [data]

    def move(place):
        places.append(data.rename(place))
        return place

    yield move
    places[-1].rename(data)


@pytest.fixture
def start_user():
    with ExitStack() as stack:

        def start(data, *uid):
            command = [sys.executable, "-c", USER, data, CACHE, *map(str, uid)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            return stack.enter_context(subprocess.Popen(command, **pipes, text=True, umask=0o077))

        yield start


def ready(user):
    assert user.stdout.readline() == "ready\n"
    return user


def test_an_operators_database_is_used_as_given(top):
    given = Settings(
        data_dir=str(top / "unused"), database_url="postgresql://a", owner_database_url="postgresql://o"
    )
    with open_database(given) as urls:
        assert (urls.app, urls.owner) == ("postgresql://a", "postgresql://o")
    assert not (top / "unused").exists()


async def test_the_app_role_is_plain(data):
    powers = "rolsuper OR rolbypassrls OR rolcreaterole OR rolcreatedb OR rolreplication"
    with database_in(data) as urls:
        assert await ask(urls.app, f"SELECT {powers} FROM pg_roles WHERE rolname = current_user") is False
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await ask(urls.app, "CREATE TABLE mine ()")


async def test_the_owner_can_create_extensions(data):
    with database_in(data) as urls:
        for extension in ("vector", "btree_gist", "pg_trgm", "unaccent"):
            await ask(urls.owner, f"CREATE EXTENSION {extension}")
        assert await ask(urls.app, "SELECT '[0,3]'::vector <-> '[4,0]'") == 5


async def test_only_its_own_user_can_connect(data):
    with database_in(data) as urls:
        assert await ask(urls.owner, "SHOW listen_addresses") == ""
        assert stat.S_IMODE(Cluster(data / "postgres").sockets.stat().st_mode) == 0o700


async def test_the_last_user_stops_it_whoever_started_it(data, start_user):
    first = ready(start_user(data))
    with database_in(data) as urls:
        leave(first)
        assert await ask(urls.app, "SELECT 1") == 1
    assert not pid_file(data).exists()


def test_users_who_come_and_go_together_share_one_new_database(top, start_user):
    fresh = top / "made/with/parents"
    users = [start_user(fresh) for _ in range(4)]
    assert len({ready(user) and server_pid(fresh) for user in users}) == 1
    leave(*users)
    assert not pid_file(fresh).exists()


@pytest.mark.slow
def test_a_killed_users_server_is_taken_over(data, start_user):
    user = ready(start_user(data))
    left_running = server_pid(data)
    user.kill()
    user.wait()
    with database_in(data):
        assert server_pid(data) == left_running
    assert not pid_file(data).exists()


@pytest.mark.slow
async def test_a_crashed_server_starts_again_and_has_lost_nothing(data):
    with database_in(data) as urls:
        await ask(urls.owner, "CREATE TABLE kept AS SELECT 7 AS number")
        os.kill(server_pid(data), signal.SIGKILL)
    with database_in(data) as urls:
        assert await ask(urls.owner, "SELECT number FROM kept") == 7


@pytest.mark.slow
def test_a_crashed_servers_process_id_may_belong_to_another_program_by_now(data):
    with database_in(data):
        crashed = server_pid(data)
        os.kill(crashed, signal.SIGKILL)
    with subprocess.Popen(
        ["cat"], stdin=subprocess.PIPE, user=(data / "postgres").stat().st_uid
    ) as bystander:
        for record in (pid_file(data), data / "postgres/.s.PGSQL.5432.lock"):
            record.write_text(record.read_text().replace(str(crashed), str(bystander.pid), 1))
        with database_in(data):
            assert server_pid(data) not in (crashed, bystander.pid)
        assert bystander.poll() is None


@pytest.mark.parametrize("name", ["long" * 50, 'Zoë\'s "data", $HOME & 100%?'], ids=["long", "odd"])
async def test_any_path_will_do(top, moved_to, name):
    data = moved_to(top / name)
    with database_in(data) as urls:
        assert await ask(urls.app, "SELECT 1") == 1
    assert not Cluster(data / "postgres").sockets.exists()


def test_a_socket_folder_that_others_can_enter_is_refused(top, moved_to):
    data = moved_to(top / "with space")
    sockets = Cluster(data / "postgres").sockets
    sockets.mkdir()
    sockets.chmod(0o777)
    with pytest.raises(Unavailable, match="must be private"), database_in(data):
        pass
    sockets.rmdir()


def test_a_server_that_cannot_start_says_why(data):
    version = data / "postgres/PG_VERSION"
    version.write_text("9\n")
    with pytest.raises(Unavailable, match="files are incompatible"), database_in(data):
        pass
    version.write_text(f"{MAJOR_VERSION}\n")


def test_a_file_in_place_of_the_folder_names_the_setting(top):
    (top / "file").touch()
    with pytest.raises(Unavailable, match="DESKBELL_DATA_DIR"), database_in(top / "file"):
        pass


async def test_a_private_folder_with_a_half_made_database_works_and_stays_private(top):
    private = top / "private"
    private.mkdir(mode=0o700)
    (private / "postgres.new-1/base").mkdir(parents=True)
    with database_in(private) as urls:
        assert await ask(urls.app, "SELECT 1") == 1
    assert stat.S_IMODE(private.stat().st_mode) == 0o700
    assert not list(private.glob("postgres.new-*"))


@root_only
def test_programs_out_of_reach_are_refused_and_their_folder_stays_private(top, data):
    cache = top / "private-cache"
    cache.mkdir(mode=0o700)
    (cache / f"postgresql-{MAJOR_VERSION}").symlink_to(CACHE / f"postgresql-{MAJOR_VERSION}")
    settings = Settings(data_dir=str(data), cache_dir=str(cache))
    with (
        pytest.raises(Unavailable, match=f"cannot enter {cache}. Set DESKBELL_CACHE_DIR"),
        open_database(settings),
    ):
        pass
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700


@root_only
def test_no_other_service_shares_the_databases_user(data):
    with database_in(data):
        owner = (data / "postgres").stat().st_uid
    assert [user.pw_name for user in pwd.getpwall() if user.pw_uid == owner] in ([], ["deskbell"])


@root_only
def test_a_folder_copied_by_root_says_how_to_mend_it(top):
    (top / "copied/postgres").mkdir(parents=True)
    with pytest.raises(Unavailable, match="chown"), database_in(top / "copied"):
        pass


@root_only
async def test_an_ordinary_user_runs_it_and_root_may_join(top, start_user):
    uid = pwd.getpwnam("daemon").pw_uid
    home = top / "home"
    home.mkdir(mode=0o700)
    shutil.chown(home, uid)
    user = ready(start_user(home / "data", uid))
    with database_in(home / "data") as urls:
        leave(user)
        assert await ask(urls.app, "SELECT 1") == 1
    assert {path.stat().st_uid for path in home.rglob("*")} == {uid}
    assert not pid_file(home / "data").exists()
