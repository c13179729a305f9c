"""The fall and the reveal: the words on the left, and the cup on the right."""

from functools import cache

from PIL import Image, ImageOps

from bot.render.card import File
from bot.render.picture_specs import CupPicture, RevealPicture
from bot.render.pictures import lettering, portraits, props
from bot.render.pictures.canvas import (
    BONE,
    GOLD,
    GREEN,
    MARGIN,
    MUTED,
    NIGHT,
    RED,
    VIOLET,
    WHITE,
    WIDTH,
    Canvas,
    Color,
    jpeg,
    mix,
)

_SIZE = WIDTH, 420
# Where the cup stands, and the room for words beside it.
_SPOT = 560, 352
_COLUMN = 376
_FACE = 120
_WHO_TOP = 174
# How far the heading moves down when there is neither a name nor a face under it.
_DROP = 76


def fall(spec: CupPicture, portrait: bytes | None) -> File:
    image = _table((104, 66, 168) if spec.chance else (104, 92, 112), shadow=134)
    cup = props.cup(lifted=False)
    image.paste(cup, (_SPOT[0] - cup.width // 2, _SPOT[1] - 286), cup)
    canvas = Canvas(image)
    drop = 0 if _who(image, spec.name, portrait, VIOLET) else _DROP
    if spec.chance:
        first, second = ("ALIVE OR", "DEAD?") if spec.chance < 100 else ("SURE TO", "LIVE")
        canvas.text((MARGIN, 82 + drop), first, 64, BONE)
        canvas.text((MARGIN, 146 + drop), second, 64, BONE)
    else:
        canvas.text((MARGIN, 126 + drop), "NO HOPE", 84, RED)
    canvas.text((MARGIN, 350), f"{spec.chance}% to live", 40, VIOLET if spec.chance else MUTED)
    _faces(image, needed=21 - spec.chance // 5)
    hope = f"{spec.chance}% to live" if spec.chance else "There is no hope: 0% to live"
    alt = f"{spec.name} is down. An upturned cup hides the die. {hope}."
    return File("cup.jpg", jpeg(image), shown=True, alt=alt)


def reveal(spec: RevealPicture, portrait: bytes | None) -> File:
    color = GREEN if spec.alive else RED
    image = _table((40, 140, 100) if spec.alive else (160, 36, 48), shadow=96)
    cup, die = props.cup(lifted=True), props.d20(GOLD if spec.die == 20 else BONE)
    image.paste(cup, (468, -156), cup)
    x, y = _SPOT[0] - 8, _SPOT[1] - 100
    image.paste(die, (x - props.DIE // 2, y - props.DIE // 2), die)
    canvas = Canvas(image)
    canvas.text((x, y + 31), str(spec.die), 88 if spec.die < 10 else 76, NIGHT, "ms")

    verdict = "alive" if spec.alive else "dead"
    drop = 0 if _who(image, spec.name, portrait, color, gray=not spec.alive) else _DROP
    canvas.text((MARGIN - 2, 138 + drop), verdict.upper(), 124, color)
    canvas.text((MARGIN, 350), _margin(spec), 36, GOLD if spec.die == 20 else MUTED, room=_COLUMN)
    _faces(image, spec.needed, spec.die)
    alt = f"{spec.name} is {verdict}. The cup is lifted, and the d20 shows {spec.die}."
    return File("reveal.jpg", jpeg(image), shown=True, alt=f"{alt} {_margin(spec)}.")


def _margin(spec: RevealPicture) -> str:
    if spec.die == 20:
        return "A natural 20" if spec.alive else "Not even a 20"
    if spec.needed > 20:
        return "There was no hope"
    if spec.needed <= 1:
        return "Never in doubt"
    # The card's text gives the threshold for the total. One for the die would be a second.
    spare = spec.die - spec.needed
    if spare < 0:
        return "One short" if spare == -1 else f"{-spare} short"
    return f"{spare} to spare" if spare else "Just enough"


def _table(glow: Color, shadow: int) -> Image.Image:
    return ImageOps.colorize(props.lighting(_SIZE, _SPOT, shadow), NIGHT, glow)


def _who(
    image: Image.Image, name: str, portrait: bytes | None, ring: Color, *, gray: bool = False
) -> bool:
    """Return whether there was anything to draw."""
    left = MARGIN
    if face := portraits.load(portrait, _FACE):
        framed = Image.new("RGBA", face.size, mix(NIGHT, WHITE, 0.3))
        framed.alpha_composite(face)
        image.paste(ring, (left - 4, _WHO_TOP - 4), _disc(_FACE + 8))
        image.paste(framed.convert("L") if gray else framed, (left, _WHO_TOP), _disc(_FACE))
        left += _FACE + 20
    room, middle = MARGIN + _COLUMN - left, _WHO_TOP + _FACE // 2
    lines = _lines(lettering.writable(name), room)
    size = min(lettering.fit(line, room, 56 if len(lines) == 1 else 40, 32)[1] for line in lines)
    for number, line in enumerate(lines):
        y = middle + (number - (len(lines) - 1) / 2) * size * 1.15
        Canvas(image).text((left, y), line, size, BONE, "lm", room=room, least=size)
    return bool(face or lines[0])


def _lines(name: str, room: int) -> list[str]:
    """A long name in two lines, as even as its spaces allow."""
    spaces = [at for at, char in enumerate(name) if char == " "]
    length = lettering.font(40).getlength
    if not spaces or length(name) <= room:
        return [name]
    # The first line is whole, if any can be.
    whole = [at for at in spaces if lettering.font(32).getlength(name[:at]) <= room] or spaces[:1]
    cut = min(whole, key=lambda at: abs(2 * at - len(name)))
    return [name[:cut], name[cut + 1 :]]


def _faces(image: Image.Image, needed: int, rolled: int | None = None) -> None:
    """The twenty faces in a row: those that live are green, and the one rolled stands out."""
    canvas = Canvas.blank(360, 32, None)
    for face in range(1, 21):
        color, left = GREEN if face >= needed else mix(RED, NIGHT, 0.55), (face - 1) * 18
        if face == rolled:
            canvas.box((left, 0, left + 13, 31), BONE, 4)
        else:
            canvas.box((left, 9, left + 13, 22), color, 4)
    strip = canvas.finish()
    image.paste(strip, (MARGIN, 366), strip)


@cache
def _disc(size: int) -> Image.Image:
    canvas = Canvas.blank(size, size, None, scale=4)
    canvas.oval((size / 2, size / 2), size / 2 - 0.5, size / 2 - 0.5, WHITE)
    return canvas.finish().getchannel("A")
