"""The first download of programs, by the real installer from a channel on loopback."""

import asyncio
import hashlib
import io
import json
import sys
import tarfile
from types import SimpleNamespace

import pytest
from litestar import Litestar, Response, get
from litestar.params import FromPath
from litestar.response import Stream

from deskbell.infra.conda import has_programs
from tests.support.servers import serving

FETCH = """
import sys
from pathlib import Path
from deskbell.infra import conda

conda.CHANNEL = sys.argv[1]
conda.fetch_programs(Path(sys.argv[2]), ["tool"])
"""
RECORD = {"name": "tool", "version": "1", "build": "0", "build_number": 0, "depends": [], "subdir": "noarch"}
PROGRAM = hashlib.shake_256().digest(200_000)


def package():
    files = {"info/index.json": json.dumps(RECORD).encode(), "info/files": b"bin/tool\n", "bin/tool": PROGRAM}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:bz2") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
async def channel():
    fake, content = SimpleNamespace(half_sent=asyncio.Event(), go_on=asyncio.Event(), downloads=0), package()
    listed = {
        "tool-1-0.tar.bz2": RECORD | {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    }

    async def halves():
        fake.downloads += 1
        yield content[:100_000]
        fake.half_sent.set()
        await fake.go_on.wait()
        yield content[100_000:]

    @get("/{platform:str}/{name:str}")
    async def serve(platform: FromPath[str], name: FromPath[str]) -> Response:
        if name == "repodata.json":
            return Response(
                {"info": {"subdir": platform}, "packages": listed if platform == "noarch" else {}}
            )
        return Stream(halves()) if name in listed else Response("", status_code=404)

    async with serving(Litestar([serve], openapi_config=None, logging_config=None)) as fake.address:
        yield fake
        fake.go_on.set()


@pytest.mark.slow
async def test_a_killed_download_is_done_again_and_once_for_two_commands(channel, tmp_path):
    prefix = tmp_path / "programs"

    def fetch():
        return asyncio.create_subprocess_exec(sys.executable, "-c", FETCH, channel.address, prefix)

    async with asyncio.timeout(100):
        killed = await fetch()
        await channel.half_sent.wait()
        killed.kill()
        await killed.wait()
        assert not has_programs(prefix)
        (prefix / "half-linked").touch()

        channel.go_on.set()
        both = [await fetch(), await fetch()]
        assert [await each.wait() for each in both] == [0, 0]
    assert (has_programs(prefix), channel.downloads, (prefix / "bin/tool").read_bytes()) == (True, 2, PROGRAM)
    assert not (prefix / "half-linked").exists()
