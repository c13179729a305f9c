"""An uploaded portrait has these limits. Its size is checked before it is fetched."""

from bot.refusal import Refusal

BYTES = 10 << 20
# By what decoding costs: a JPEG is decoded small, and a WebP is copied several times over.
PIXELS = {"JPEG": 64_000_000, "PNG": 13_000_000, "GIF": 13_000_000, "WEBP": 5_000_000}


def check_size(size: int) -> None:
    if size > BYTES:
        raise Refusal(
            f"A portrait can be at most {BYTES >> 20} MiB, and that file is larger. "
            "Crop it or scale it down, and attach it again."
        )
