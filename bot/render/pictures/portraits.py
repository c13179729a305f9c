"""A portrait is a small copy of an upload, made of nothing but its pixels."""

import io
import threading
from contextlib import closing, suppress
from math import ceil

from PIL import GifImagePlugin, Image, ImageOps, JpegImagePlugin, PngImagePlugin, WebPImagePlugin
from PIL.ExifTags import Base

from bot.refusal import Refusal
from bot.render.pictures.upload_limits import PIXELS, check_size

SIDE = 256
STORED_BYTES = 32 << 10
# Pillow keeps a pointer for each row, so a thin picture costs far more than its pixels.
_LONGEST_SIDE = 16_384
# Each scan of a progressive JPEG is a pass over the whole picture. Encoders write about ten.
_MOST_SCANS = 100
# One upload is decoded at a time, which bounds the memory that they take.
_decoding = threading.Lock()
# Merely opening a GIF can fill a frame of the size that it claims, up to twice this limit.
Image.MAX_IMAGE_PIXELS = PIXELS["GIF"]

_AGAIN = "Save it as a PNG or JPEG, or take a screenshot of it, and attach that."
_SMALLER = "Crop it or scale it down, and attach it again."


class _Upload(io.BytesIO):
    """An upload stops after too many reads, since a file of a million tiny pieces takes seconds."""

    _reads_left = 50_000

    def read(self, size: int | None = -1, /) -> bytes:
        self._reads_left -= 1
        if self._reads_left < 0:
            raise OSError("too many pieces")
        return super().read(size)


def shrink(upload: bytes) -> bytes:
    """Return a square WebP of at most `STORED_BYTES`. An animation gives its first frame."""
    check_size(len(upload))
    try:
        with _decoding, closing(_open(upload)) as image:
            _check_cost(image, upload)
            square = _square(image)
    except Refusal:
        raise
    except Image.DecompressionBombError:
        raise Refusal(f"That picture has too many pixels for a portrait. {_SMALLER}") from None
    except Exception:
        # Pillow's decoders raise errors of many types on damaged data.
        raise Refusal(f"That picture is damaged or cut short. {_AGAIN}") from None
    if square.getchannel("A").getbbox() is None:
        raise Refusal("That picture is wholly transparent. Attach one that shows something.")
    for side, quality in ((SIDE, 82), (SIDE, 50), (SIDE // 2, 50)):
        if len(copy := webp(square.resize((side, side)), quality)) <= STORED_BYTES:
            break
    return copy


def load(stored: bytes | None, side: int) -> Image.Image | None:
    """Return a stored portrait in RGBA at that size, or None if it is missing or unreadable."""
    if stored:
        with suppress(OSError, Refusal), _open(stored) as image:
            return image.convert("RGBA").resize((side, side), Image.Resampling.LANCZOS)
    return None


def webp(image: Image.Image, quality: int = 82) -> bytes:
    file = io.BytesIO()
    # From its bare pixels, so that no metadata comes along.
    Image.frombytes(image.mode, image.size, image.tobytes()).save(file, "WEBP", quality=quality)
    return file.getvalue()


def _open(data: bytes) -> Image.Image:
    """Open a picture by its first bytes, so that only these four decoders ever see an upload."""
    file = _Upload(data)
    if data.startswith(b"\x89PNG"):
        return PngImagePlugin.PngImageFile(file)
    if data.startswith(b"\xff\xd8\xff"):
        return JpegImagePlugin.JpegImageFile(file)
    if data.startswith(b"GIF8"):
        return GifImagePlugin.GifImageFile(file)
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return WebPImagePlugin.WebPImageFile(file)
    if not data:
        raise Refusal(f"That file is empty. {_AGAIN}")
    raise Refusal(f"That file isn't a PNG, JPEG, GIF or WebP picture. {_AGAIN}")


def _check_cost(image: Image.Image, upload: bytes) -> None:
    """Refuse from the header alone what would take long, or much memory, to decode."""
    width, height = image.size
    kind = str(image.format)
    if width * height > PIXELS[kind] or max(width, height) > _LONGEST_SIDE:
        raise Refusal(
            f"That picture is {width:,} × {height:,} pixels. A {kind} portrait can have at most "
            f"{PIXELS[kind] // 1_000_000} million, and {_LONGEST_SIDE:,} on a side. {_SMALLER}"
        )
    if kind == "JPEG" and not _in_one_scan(image, upload):
        # It is held whole while it is decoded, as a PNG is.
        if width * height > PIXELS["PNG"]:
            raise Refusal(f"That progressive JPEG has too many pixels for a portrait. {_SMALLER}")
        if upload.count(b"\xff\xda\x00") > _MOST_SCANS:
            raise Refusal(f"That JPEG is saved in too many passes. {_AGAIN}")


def _in_one_scan(jpeg: Image.Image, upload: bytes) -> bool:
    """Return whether a JPEG that was just opened holds all of its channels in one scan.

    Opening has read up to the end of the first scan's header, which lists its channels.
    """
    assert isinstance(jpeg, JpegImagePlugin.JpegImageFile) and jpeg.fp
    length = 6 + 2 * jpeg.layers
    header = bytes([0xFF, 0xDA, 0, length, jpeg.layers])
    return "progressive" not in jpeg.info and upload.startswith(header, jpeg.fp.tell() - length - 2)


def _square(image: Image.Image) -> Image.Image:
    # A JPEG is decoded at down to an eighth of its size.
    image.draft(None, (2 * SIDE, 2 * SIDE))
    small = _reduced(image)
    # A damaged note of the rotation is no reason to refuse a sound picture.
    with suppress(Exception):
        small.getexif()[Base.Orientation] = image.getexif().get(Base.Orientation, 1)
        ImageOps.exif_transpose(small, in_place=True)
    # In a tall picture, the face is near the top.
    return ImageOps.fit(small, (SIDE, SIDE), Image.Resampling.LANCZOS, centering=(0.5, 0.15))


def _reduced(image: Image.Image) -> Image.Image:
    """Return a smaller RGBA copy, made in strips so that a large picture is never copied whole."""
    width, height = image.size
    factor = max(min(image.size) // (2 * SIDE), max(image.size) // (8 * SIDE), 1)
    small = Image.new("RGBA", (ceil(width / factor), ceil(height / factor)))
    rows = 32 * factor
    for top in range(0, height, rows):
        strip = image.crop((0, top, width, min(top + rows, height)))
        if strip.mode.startswith("I"):
            # Converted directly, all but the darkest of 16 bits would be white.
            strip = strip.point(lambda value: value / 257).convert("L")
            strip.info.clear()
        small.paste(strip.convert("RGBA").reduce(factor), (0, top // factor))
    return small
