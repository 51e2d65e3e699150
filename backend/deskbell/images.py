"""Re-encodes uploaded images as JPEG without their metadata.

What a file costs to decode shows neither in its length nor, for sure, in its header. So each is decoded in a
child process with limited memory.
"""

import asyncio
from collections.abc import AsyncIterable
from io import BytesIO

from PIL import AvifImagePlugin, Image, ImageOps

from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.subprocess import ResourceLimitExceeded, child_process

MAX_IMAGE_BYTES = 15_000_000
MAX_PIXELS = 64_000_000
MAX_MEMORY_BYTES = 180_000_000
"""With the child's code and stack, that is under 200 MB."""
SAFE_PIXELS = 6_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
TOO_LARGE = "That photo is too large to open, or damaged. Send a smaller copy."

AvifImagePlugin.DEFAULT_MAX_THREADS = 1  # Each thread's stack would count against the limit.

_decode_lock = asyncio.Lock()


def _decode(upload: bytes, max_side: int) -> Image.Image:
    # Decoders report a lack of memory as damage. WebP's asks for it before it tells the size.
    may_be_large = upload[8:12] == b"WEBP"
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as image:
            may_be_large = image.width * image.height > SAFE_PIXELS
            image.draft("RGB", (max_side, max_side))
            if image.width * image.height > MAX_PIXELS:
                raise TooLarge(TOO_LARGE)
            image.thumbnail((max_side, max_side))
            return ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, RuntimeError, Image.DecompressionBombError) as error:
        cut_short = str(error).startswith("image file is truncated")  # Out of bytes, not of memory.
        if (may_be_large and not cut_short) or isinstance(error, Image.DecompressionBombError):
            raise TooLarge(TOO_LARGE) from None
        raise BadInput("That file could not be read as a photo. Send a JPEG, PNG, WebP or AVIF.") from None


def _reencode(upload: bytes, max_side: int) -> bytes:
    """A fresh JPEG, upright, without the location or anything else that the camera recorded."""
    upright = _decode(upload, max_side)
    pixels_only = Image.new("RGB", upright.size, "white")
    pixels_only.paste(upright, mask=upright)
    jpeg = BytesIO()
    pixels_only.save(jpeg, "JPEG", quality=82)
    return jpeg.getvalue()


async def read_image(chunks: AsyncIterable[bytes], max_side: int) -> bytes:
    """Reads an upload, up to the size limit, and returns it as a JPEG."""
    upload = bytearray()
    async for chunk in chunks:
        upload += chunk
        if len(upload) > MAX_IMAGE_BYTES:
            raise TooLarge(f"A photo can be at most {MAX_IMAGE_BYTES // 1_000_000} MB.")
    try:
        async with _decode_lock, child_process(MAX_MEMORY_BYTES) as child:
            return await child.run(_reencode, bytes(upload), max_side)
    except ResourceLimitExceeded:
        raise TooLarge(TOO_LARGE) from None
