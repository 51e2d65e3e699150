"""Pictures that people upload. Only their pixels are kept.

What a file costs to decode shows neither in its length nor, for sure, in its header. So each is decoded in a
child process with limited memory.
"""

import asyncio
from collections.abc import AsyncIterable
from io import BytesIO

from PIL import AvifImagePlugin, Image, ImageOps

from deskbell.infra.apart import TooDemanding, child_process
from deskbell.infra.errors import BadInput, TooLarge

MAX_BYTES = 15_000_000
MAX_PIXELS = 64_000_000
MAX_MEMORY = 180_000_000
"""With the child's code and stack, that is under 200 MB."""
PIXELS_THAT_ALWAYS_FIT = 6_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
TOO_LARGE = "That photo is too large to open, or damaged. Send a smaller copy."

AvifImagePlugin.DEFAULT_MAX_THREADS = 1  # Each thread's stack would count against the limit.

_one_at_a_time = asyncio.Lock()


def _decode(upload: bytes, longest_side: int) -> Image.Image:
    # Decoders report a lack of memory as damage. WebP's asks for it before it tells the size.
    may_be_large = upload[8:12] == b"WEBP"
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as photo:
            may_be_large = photo.width * photo.height > PIXELS_THAT_ALWAYS_FIT
            photo.draft("RGB", (longest_side, longest_side))
            if photo.width * photo.height > MAX_PIXELS:
                raise TooLarge(TOO_LARGE)
            photo.thumbnail((longest_side, longest_side))
            return ImageOps.exif_transpose(photo).convert("RGBA")
    except (OSError, ValueError, SyntaxError, RuntimeError, Image.DecompressionBombError) as error:
        cut_short = str(error).startswith("image file is truncated")  # Out of bytes, not of memory.
        if (may_be_large and not cut_short) or isinstance(error, Image.DecompressionBombError):
            raise TooLarge(TOO_LARGE) from None
        raise BadInput("That file could not be read as a photo. Send a JPEG, PNG, WebP or AVIF.") from None


def _reencode(upload: bytes, longest_side: int) -> bytes:
    """A fresh JPEG, upright, without the location or anything else that the camera recorded."""
    upright = _decode(upload, longest_side)
    pixels_only = Image.new("RGB", upright.size, "white")
    pixels_only.paste(upright, mask=upright)
    jpeg = BytesIO()
    pixels_only.save(jpeg, "JPEG", quality=82)
    return jpeg.getvalue()


async def read_picture(chunks: AsyncIterable[bytes], longest_side: int) -> bytes:
    """As a JPEG. Stops reading at the limit."""
    upload = bytearray()
    async for chunk in chunks:
        upload += chunk
        if len(upload) > MAX_BYTES:
            raise TooLarge(f"A photo can be at most {MAX_BYTES // 1_000_000} MB.")
    try:
        async with _one_at_a_time, child_process(MAX_MEMORY) as child:
            return await child.run(_reencode, bytes(upload), longest_side)
    except TooDemanding:
        raise TooLarge(TOO_LARGE) from None
