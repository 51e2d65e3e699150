"""A database that cannot write is not ready."""

import dataclasses
import sys
from pathlib import Path

import pytest

from deskbell.database.pool import Database


@pytest.fixture
async def connection(app, runtime):
    """The server's only one, for this test."""
    database = Database(runtime.database.url, 1)
    app.state.runtime = dataclasses.replace(runtime, database=database)
    yield database
    app.state.runtime = runtime
    await database.close()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
async def test_with_the_disk_full_it_is_alive_but_not_ready(http, connection, data_dir):
    assert (await http.get("/readyz")).status_code == 200
    (pid,) = await connection.fetch_global_row("SELECT pg_backend_pid()")
    folder = Path(data_dir, "postgres")
    (folder / f"base/pgsql_tmp/pgsql_tmp{pid}.1").symlink_to("/dev/full")  # The session's next file.
    full = await http.get("/readyz")
    assert (full.status_code, "disk is full" in full.text) == (503, True)
    assert [(await http.get(path)).status_code for path in ("/healthz", "/readyz")] == [200, 200]


async def test_a_database_that_has_turned_read_only_is_not_ready(http, connection, shop):
    await connection.fetch_global_row("SET default_transaction_read_only = on")
    assert (await http.get("/readyz")).status_code == 503
    assert (await http.post(f"{shop.base}/conversations", json={})).status_code == 503
