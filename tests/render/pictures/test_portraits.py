"""Uploads as cameras, editors and accidents make them."""

import io
import random
import struct
import zlib

import pytest
from PIL import Image

from bot.refusal import Refusal
from bot.render import pictures
from bot.render.pictures import portraits, upload_limits

RED, BLUE = (220, 20, 20), (20, 20, 220)


def saved(image, kind, **how):
    file = io.BytesIO()
    image.save(file, kind, **how)
    return file.getvalue()


def flag(size=(300, 300)):
    """Red above blue."""
    image = Image.new("RGB", size, BLUE)
    image.paste(RED, (0, 0, size[0], size[1] // 2))
    return image


def kept(upload):
    copy = pictures.portrait(upload)
    image = Image.open(io.BytesIO(copy))
    assert image.format == "WEBP" and image.width == image.height
    assert len(copy) <= portraits.STORED_BYTES and image.n_frames == 1
    return image.convert("RGBA")


def near(pixel, color):
    return all(abs(a - b) < 24 for a, b in zip(pixel, color, strict=False))


def chunk(kind, body=b""):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png_claiming(width, height, more=b""):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + more + chunk(b"IDAT", zlib.compress(bytes(99)))


def gif_claiming(side):
    frame = b"!\xf9\4\x08\0\0\0\0," + struct.pack("<HHHHB", 0, 0, side, side, 0)
    return b"GIF89a\1\0\1\0\0\0\0" + frame + b"\2\2D\1\0;"


ANIMATED = {"save_all": True, "append_images": [Image.new("RGB", (300, 300), "green")]}


@pytest.mark.parametrize(
    ("mode", "kind", "how"),
    [
        *[("RGB", kind, {}) for kind in ("PNG", "JPEG", "GIF", "WEBP")],
        *[("RGB", kind, ANIMATED) for kind in ("PNG", "GIF", "WEBP", "MPO")],
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "JPEG", {"exif": b"Exif\0\0MM\0*nonsense"}),
        ("CMYK", "JPEG", {}),
        ("P", "PNG", {}),
    ],
)
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_the_copy_shows_the_picture_or_its_first_frame(mode, kind, how):
    copy = kept(saved(flag().convert(mode), kind, **how))
    assert near(copy.getpixel((128, 40)), RED) and near(copy.getpixel((128, 215)), BLUE)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "taken at home"
    notes = {"exif": exif, "comment": b"at home", "xmp": b"at home", "icc_profile": b"at home"}
    upload = saved(flag((300, 320)).rotate(90, expand=True), kind, **notes)
    copy = kept(upload)
    assert near(copy.getpixel((30, 40)), RED) and near(copy.getpixel((225, 40)), RED)
    assert b"at home" in upload and b"at home" not in pictures.portrait(upload)
    assert not copy.getexif()


@pytest.mark.parametrize("kind", ["PNG", "GIF", "WEBP"])
def test_transparency_is_kept(kind):
    token = Image.new("RGBA", (100, 100))
    token.paste((*RED, 255), (25, 25, 75, 75))
    copy = kept(saved(token, kind))
    assert copy.getpixel((5, 5))[3] == 0 and near(copy.getpixel((128, 128)), (*RED, 255))


def test_sixteen_bits_of_gray_keep_their_brightness():
    assert near(kept(saved(Image.new("I;16", (64, 64), 0x8000), "PNG")).getpixel((9, 9)), [128] * 3)


@pytest.mark.parametrize("size", [(1, 1), (3, 16_000), (9_000, 2), (1_100, 1_333)])
def test_any_shape_comes_out_square(size):
    assert near(kept(saved(Image.new("RGB", size, RED), "PNG")).getpixel((255, 255)), (*RED, 255))


def test_a_tall_picture_keeps_its_top():
    assert near(kept(saved(flag((100, 400)), "PNG")).getpixel((128, 250)), RED)


def test_a_phones_photo_may_be_larger_than_a_progressive_one():
    photo = Image.new("L", (4_000, 3_500), 90)
    assert near(kept(saved(photo.convert("RGB"), "JPEG")).getpixel((9, 9)), [90] * 3)
    with pytest.raises(Refusal, match="progressive JPEG has too many pixels"):
        pictures.portrait(saved(photo, "JPEG", progressive=True))


def test_noise_is_still_small():
    kept(saved(Image.frombytes("RGBA", (256, 256), random.Random(1).randbytes(1 << 18)), "PNG"))


REFUSED = {
    "empty": (b"", "is empty"),
    "text": (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "isn't a PNG, JPEG, GIF or WebP"),
    **{kind: (saved(flag(), kind), "isn't a PNG") for kind in ("BMP", "TIFF", "ICO", "EPS")},
    **{f"half a {k}": (saved(flag(), k)[:-200], "damaged") for k in ("PNG", "JPEG", "GIF", "WEBP")},
    "heavy": (png_claiming(1, 1) + bytes(upload_limits.BYTES), "at most 10 MiB"),
    "vast": (png_claiming(60_000, 60_000), "60,000 × 60,000 pixels"),
    "thin": (png_claiming(1, 9_000_000), "on a side"),
    "vast frame": (gif_claiming(13_000), "too many pixels"),
    "crumbs": (png_claiming(1, 1, chunk(b"abCd") * 30_000), "damaged"),
    "passes": (saved(flag(), "JPEG", progressive=True) + b"\xff\xda\0" * 200, "too many passes"),
    "clear": (saved(Image.new("RGBA", (9, 9)), "PNG"), "wholly transparent"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_gives_the_cause_and_a_next_step(name):
    upload, cause = REFUSED[name]
    with pytest.raises(Refusal, match=f"{cause}.*[Aa]ttach"):
        pictures.portrait(upload)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
@pytest.mark.filterwarnings("ignore")
def test_random_damage_gives_a_portrait_or_a_refusal(kind):
    rng, sound, refusals = random.Random(kind), saved(flag((24, 24)), kind), 0
    for _ in range(25):
        upload = bytearray(sound)
        for _ in range(3):
            upload[rng.randrange(len(upload))] = rng.randrange(256)
        try:
            kept(bytes(upload))
        except Refusal:
            refusals += 1
    assert refusals
