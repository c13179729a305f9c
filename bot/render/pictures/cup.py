"""These are the pictures of a character's fall in a fight, and of the reveal."""

from fractions import Fraction

from bot.render.card import File
from bot.render.picture_specs import CupPicture, RevealPicture
from bot.render.pictures.canvas import BONE, GOLD, GREEN, MUTED, RED, VIOLET, jpeg
from bot.render.pictures.scene import DrawnDie, Scene
from bot.rulesets.death.outcomes import ALIVE_FROM, uncertain_death


def fall(spec: CupPicture, portrait: bytes | None) -> File:
    scene = Scene(spec.name, portrait, VIOLET if spec.chance else MUTED)
    scene.hope(Fraction(spec.chance, 100))
    needed = 21 - spec.chance // 5
    scene.totals(uncertain_death(ALIVE_FROM - needed))
    hope = f"{spec.chance}% to live" if spec.chance else "There is no hope: 0% to live"
    alt = f"{spec.name} is down. An upturned cup hides the die. {hope}."
    return File("cup.jpg", jpeg(scene.image), shown=True, alt=alt)


def reveal(spec: RevealPicture, portrait: bytes | None) -> File:
    die = DrawnDie(20, str(spec.die), GOLD if spec.die == 20 else BONE)
    scene = Scene(spec.name, portrait, GREEN if spec.alive else RED, [die])
    scene.verdict("alive" if spec.alive else "dead")
    scene.caption(_margin(spec), GOLD if spec.die == 20 else MUTED)
    scene.totals(uncertain_death(ALIVE_FROM - spec.needed), spec.die)
    verdict = f"{spec.name} is alive." if spec.alive else f"{spec.name} is dead."
    alt = f"{verdict} The cup is lifted, and the d20 shows {spec.die}."
    return File("reveal.jpg", jpeg(scene.image), shown=True, alt=f"{alt} {_margin(spec)}.")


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
