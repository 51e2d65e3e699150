"""Pictures that people upload. Only their pixels are kept."""

import asyncio
from collections.abc import AsyncIterable
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

from PIL import Image, ImageOps

from deskbell.infra.errors import BadInput, TooLarge

MAX_BYTES = 15_000_000
MAX_PIXELS = 64_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")

# A file of 300 kB can take 500 MB to decode, so pictures take turns.
_decoder = ThreadPoolExecutor(1, "pictures")


def _reencode(upload: bytes, longest_side: int) -> bytes:
    """A fresh JPEG, upright, without the location or anything else that the camera recorded."""
    too_many_pixels = TooLarge(
        f"That photo has more than {MAX_PIXELS // 1_000_000} megapixels. Send a smaller one."
    )
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as photo:
            if not photo.info.get("progressive"):  # Such a JPEG is held whole, however small it is drawn.
                photo.draft("RGB", (longest_side, longest_side))
            if photo.width * photo.height > MAX_PIXELS:
                raise too_many_pixels
            photo.thumbnail((longest_side, longest_side))
            upright = ImageOps.exif_transpose(photo).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, ValueError, SyntaxError):
        raise BadInput("That file could not be read as a photo. Send a JPEG, PNG, WebP or AVIF.") from None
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
    return await asyncio.wrap_future(_decoder.submit(_reencode, bytes(upload), longest_side))
