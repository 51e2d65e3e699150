"""Decoding a picture takes at most 200 MB, whatever its file claims."""

import asyncio
import struct
import sys
from io import BytesIO

import pytest
from PIL import Image

from deskbell.images import read_image
from deskbell.infra.errors import TooLarge
from tests.fuzzing import bombs

# In a process of its own, whose children are only decoders.
MEASURE = """
import asyncio, resource, sys
from deskbell.infra.errors import TooLarge
from deskbell.images import read_image
async def chunks():
    yield sys.stdin.buffer.read()
try:
    asyncio.run(read_image(chunks(), 1600))
except TooLarge:
    own = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    print(max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) * 1024)
"""


def saved(size, kind, mode="RGB", **options):
    file = BytesIO()
    Image.new(mode, size).save(file, kind, **options)
    return file.getvalue()


def blank_webp(side):
    small = saved((1, 1), "WEBP", lossless=True)
    return small[:21] + struct.pack("<I", (side - 1) | (side - 1) << 14) + small[25:]


async def read(content):
    async def chunks():
        yield content

    return Image.open(BytesIO(await read_image(chunks(), 1600)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: blank_webp(8000), id="WebP"),
        pytest.param(lambda: blank_webp(4000), id="WebP that opens"),
        pytest.param(lambda: bombs.png(6000), id="PNG"),
        pytest.param(lambda: bombs.jpeg(8000, progressive=True), id="progressive JPEG"),
    ],
)
async def test_a_small_file_of_many_pixels_is_refused_within_200_mb(make):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", MEASURE, stdin=pipe, stdout=pipe)
    peak, _ = await process.communicate(make())
    assert 0 < int(peak) < 200_000_000


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: bombs.jpeg(10_400), id="108 megapixels from a phone"),
        pytest.param(lambda: saved((6000, 4000), "JPEG", progressive=True), id="progressive JPEG"),
        pytest.param(lambda: bombs.png(3500), id="PNG"),
        pytest.param(lambda: blank_webp(2800), id="WebP"),
        pytest.param(lambda: saved((4032, 3024), "AVIF", speed=10), id="AVIF"),
    ],
)
async def test_what_cameras_and_screens_make_still_fits(make):
    assert (await read(make())).width == 1600


async def test_the_next_picture_is_read_after_one_that_was_too_large():
    with pytest.raises(TooLarge, match="smaller copy"):
        await read(bombs.png(60_000))
    assert (await read(saved((40, 30), "GIF"))).size == (40, 30)
