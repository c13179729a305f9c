"""These are the pictures of a bare cup, for any dice and for a series of saves."""

import re
from collections.abc import Iterator, Sequence

from bot import limits
from bot.render.card import File
from bot.render.picture_specs import BareFallPicture, BareRevealPicture
from bot.render.pictures import lettering
from bot.render.pictures.canvas import (
    BONE,
    GOLD,
    GREEN,
    MARGIN,
    MUTED,
    NIGHT,
    RED,
    VIOLET,
    WIDTH,
    Canvas,
    jpeg,
    mix,
)
from bot.render.pictures.scene import DrawnDie, Scene
from bot.rulesets.death import CupReading
from bot.rulesets.death.outcomes import OutcomeTable
from bot.rulesets.death.saves import ENOUGH, SIDES, Counts, DeathSaves, Mark

_DIE_COLORS = {
    "success": mix(GREEN, BONE, 0.35),
    "failure": mix(RED, BONE, 0.3),
    "two failures": RED,
    "wakes": GOLD,
    "ignored": mix(MUTED, NIGHT, 0.35),
}
_LIGHTS = {"dead": RED, "dying": GOLD, "stable": GREEN, "awake": GREEN}
_STEP = 32


def fall(spec: BareFallPicture) -> File:
    scene, rule = Scene(spec.name, None, VIOLET), spec.rule
    if isinstance(rule, DeathSaves):
        scene.hope(rule.chance_to_live(spec.marks))
        scene.strip(_marks(spec.marks))
    else:
        if rule.can_kill:
            scene.hope(rule.chance_to_live())
        else:
            scene.question("UNDER", "THE CUP")
            scene.caption(rule.notation, VIOLET, 40)
        scene.totals(rule)
    alt = f"{spec.name} is down. An upturned cup hides the dice."
    return File("cup.jpg", jpeg(scene.image), shown=True, alt=alt)


def _marks(marks: Sequence[Mark]) -> Canvas:
    """Draw a blank die for each save, and a cross for each hit."""
    canvas = Canvas.blank(WIDTH - 2 * MARGIN, _STEP, None, scale=3)
    for at, mark in enumerate(marks):
        x, y = at * _STEP + 14, _STEP / 2
        if mark == "save":
            corners = [(0, -15), (13, -8), (13, 8), (0, 15), (-13, 8), (-13, -8)]
            canvas.polygon([(x + dx, y + dy) for dx, dy in corners], VIOLET)
            canvas.text((x, y + 8), "?", 24, NIGHT, "ms")
            continue
        if mark == "critical hit":
            canvas.oval((x, y), 14, 14, RED)
        reach, color = (10, RED) if mark == "hit" else (7, NIGHT)
        for side in (-reach, reach):
            canvas.line([(x - side, y - reach), (x + side, y + reach)], color, 5)
    return canvas


def reveal(spec: BareRevealPicture) -> File:
    reading = spec.reading
    if isinstance(reading.rule, OutcomeTable):
        scene, verdict = _one_roll(spec.name, reading.rule, reading.faces)
    else:
        scene, verdict = _series(spec.name, reading.rule, reading)
    faces = ", ".join(map(str, reading.faces)) or "no dice"
    alt = f"{spec.name}: {verdict}. The cup is lifted on {faces}."
    return File("reveal.jpg", jpeg(scene.image), shown=True, alt=alt)


def _one_roll(name: str, rule: OutcomeTable, faces: Sequence[int]) -> tuple[Scene, str]:
    outcome, total = rule.outcome(faces), rule.total(faces)
    light = RED if outcome.kills else GREEN if rule.can_kill and len(rule.outcomes) == 2 else GOLD
    scene = Scene(name, None, light, [DrawnDie(rule.sides, str(face)) for face in faces])
    first_sentence = re.split(r"[.;!] ", outcome.name)[0][: limits.NAME]
    scene.verdict(lettering.writable(first_sentence) or str(total))
    scene.caption(f"{rule.notation} = {total}")
    scene.totals(rule, sum(faces))
    return scene, outcome.name


def _series(name: str, rule: DeathSaves, reading: CupReading) -> tuple[Scene, str]:
    counts = reading.counts
    assert counts
    verdict = "healed" if counts.state == "awake" and reading.aid else counts.state
    scene = Scene(name, None, _LIGHTS[counts.state], [*_dice(rule, reading)])
    scene.verdict(verdict)
    if counts.state == "awake":
        scene.caption("Just in time" if reading.aid else "A natural 20", GOLD)
    elif counts.state == "stable":
        scene.caption("Just in time" if reading.aid else "Out of danger")
    else:
        scene.caption("Three failures" if reading.dead else "Not over yet")
        scene.strip(_counts(counts))
    return scene, verdict


def _dice(rule: DeathSaves, reading: CupReading) -> Iterator[DrawnDie]:
    """Yield a d20 for each save and a counter for each hit, colored by what it came to."""
    faces, (_, results) = iter(reading.faces), rule.play(reading.marks, reading.faces)
    for mark, result in zip(reading.marks, results, strict=True):
        if mark == "save":
            yield DrawnDie(SIDES, str(next(faces)), _DIE_COLORS[result])
        else:
            yield DrawnDie(2, "hit" if mark == "hit" else "crit", _DIE_COLORS[result])


def _counts(counts: Counts) -> Canvas:
    """Draw the successes and the failures as a character sheet has them."""
    canvas = Canvas.blank(8 * _STEP, _STEP, None, scale=3)
    for left, number, color in ((14, counts.successes, GREEN), (142, counts.failures, RED)):
        for at in range(ENOUGH):
            shade = color if at < number else mix(color, NIGHT, 0.75)
            canvas.oval((left + at * _STEP, _STEP / 2), 13, 13, shade)
    return canvas
