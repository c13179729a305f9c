"""Random moves for a table. Each is a user and an action, and `pick` is a `random.Random`."""

import msgspec

from bot.combat import actions as a
from bot.combat import options, prompts
from bot.combat.abilities import choosing
from bot.combat.resolver import RULES
from bot.combat.supplies import counting
from bot.combat.types import BEHAVIORS
from bot.rulesets import catalog
from bot.rulesets.sheet import SEVERITIES
from tests.combat.game import ANN, BOB, GM, MANAGER, STRANGER

# Only ever brought on hidden.
LURKER = "Lurker"
SECRET_DIFFICULTY = 7654
# Parts of an enemy's stat line, a lurker's HP, a secret Difficulty, and the stored die.
SECRET_MARKS = ("Occult", "8765", str(SECRET_DIFFICULTY), "sealed-")

HEROES = {
    "froth": [
        "Level 1; long sword; bow; Sly (+3)",
        "Level 2; HP 5; short sword; dagger; dual wield",
        "Level 0; HP 3; bow (30 uses); 2 attacks; Dart Base DMG 1 ranged (3 uses); 5 arrows; "
        "Whistle (summon 1 giant spider, free)",
        "Level 4 minion",
        "Level 2; staff; Sorcery (+3); spell Zap (enemy, damage 1d6); spell Veil; medkit; "
        "Ward (all allies, +3 defense, 1 round, 1 a scene); Shout (all enemies, -1, free); "
        "spell Pack (summon 2 wolves)",
        "HP 9; whip (all enemies, recharge 1); dagger (gives Cut, 1 damage a round, 2 rounds); "
        "Net (can't act, roll Hunting, 3 uses); Tough (always, 1 healing a round); Purge (cures); "
        "Horn (summon 1 young dragon, 1 a scene)",
    ],
    "dt": [
        "MWP 6, DGE 4; long sword; sling; leather; Sly (+3)",
        "HP 4; MWP 9; short sword; dagger; dual wield",
        "HP 3; RWP 20; crossbow; plate; 2 attacks; short bow (9 uses); Dart ST 3 ranged (3 uses); "
        "Whistle (summon 1 giant spider, free)",
        "KNW 12, AWR 8; Firebolt; Fireball; Play By Play; Minstrel; Potion (heal 1d6, 3 uses); "
        "Howl (summon 2 wolves, roll AWR)",
        "RWP 10, HTH 12; longbow; Hail of Arrows; Vengeful Tornado; Two-Fisted; Play By Play; "
        "Horn (summon 1 young dragon, 1 a scene)",
    ],
}
FOES = {
    "froth": [
        "Level 3; blade (+1) Base DMG 3; Occult ward (+1) defense",
        "Level 1 minion; dart Base DMG 1 ranged; fang Base DMG 2; 2 attacks; Call (summon 2 rats)",
        "Level 2; fang Base DMG 1 (gives Poisoned, 1 damage a round, 2 rounds, roll Lore); "
        "Breath Base DMG 2 (all enemies, recharge 2); Web (can't act, 1 a scene); "
        "Regrowth (always, 8765 healing a round); Doom (everyone, damage 1, free, 8765 uses)",
        "Level 1; HP 8765; fang Base DMG 2",
    ],
    "dt": [
        "HP 9; blade damage 4; Occult ward AC 2",
        "HP 2; dart damage 1 ranged; fang damage 3; no weapon; 2 attacks; Squeal (summon 2 rats)",
        "HP 14; fang damage 2 (gives Slow, hindered, next roll); "
        "Thick skin (always, +1 defense); Wail (all enemies, damage 1d4, roll WLP, recharge 1); "
        "Rally (all allies, heal 8765, 1 use)",
        "HP 8765; fang damage 2",
    ],
}
SUPPLIES = ["gold", "Arrows", "arrow", "potions", "Net", "medkit", "dagger", "20 arrows", "*"]
AMOUNTS = ["1", "+5", "-1", "-5", "1,000", "9999", "all", "-all", "0", "lots"]
BUTTONS = {
    prompts.Lobby: [a.Begin, a.Join, a.AddEnemy],
    prompts.GmTurn: [a.AllAttack, a.AllAttack, a.AllAttack, a.Attack, a.Next, a.UseAbility],
    prompts.PowerOffer: [a.UseAbility, a.UseAbility, a.DeclinePower],
    prompts.SpellOutcome: [a.RuleSpell],
    prompts.MishapCaught: [a.CatchInMishap],
    prompts.OneSideDown: [a.End, a.CheckAll],
    prompts.FearRemains: [a.ClearFear],
    prompts.UnderTheCup: [a.CheckVitals, a.CheckVitals, a.Announce, a.LeaveLastWords],
    prompts.UnderBareCup: [
        *[a.AddMark] * 4,
        a.GiveAid,
        a.CheckVitals,
        a.Announce,
        a.LeaveLastWords,
    ],
    prompts.StillDown: [a.SealAgain],
    prompts.Survivor: [a.MarkSurvivor],
    prompts.Wound: [a.AnswerWound, a.AnswerWound, a.SetAuto],
    prompts.Counter: [a.CounterAttack, a.CounterAttack, a.Pass],
    prompts.BehaviorChoice: [a.Behave],
    prompts.CalledCheck: [a.AnswerCall, a.PickTraits],
    prompts.DodgeChoice: [a.Dodge, a.Dodge, a.Dodge, a.DontDodge, a.FullDefense],
    prompts.Turn: [
        *[a.Attack] * 5,
        a.Pass,
        a.FullDefense,
        a.CheckVitals,
        a.Wield,
        a.PickTraits,
        a.KeepTraits,
        *[a.UseAbility] * 4,
        a.Overcome,
    ],
}


def opening(pick, table):
    chosen = {name: pick.choice(values) for name, values in options.choices(table.ruleset).items()}
    yield GM, a.SetOptions(options=chosen | {"timer": pick.choice(["off", "10m", "10m"])})
    for name, user in (("Ann", ANN), ("Bob", BOB), ("Dan", pick.choice([ANN, GM]))):
        # The last two have the spells and powers, whose rarer results need many tries.
        heroes = HEROES[table.ruleset][-2:] if name == "Dan" else HEROES[table.ruleset]
        yield user, a.CreateCharacter(name=name, stats=pick.choice(heroes))
    yield GM, a.Start(first=pick.choice(["enemies", "players"]))
    yield GM, a.AddEnemy(name="Orc", count=2, stats=pick.choice(FOES[table.ruleset]))
    if pick.random() < 0.5:
        yield GM, a.AddEnemy(name=LURKER, stats=FOES[table.ruleset][-1], hidden=True)
    if pick.random() < 0.5:
        yield GM, a.AddEnemy(name="Guide", stats=pick.choice(FOES[table.ruleset]), side="party")
    yield GM, a.Begin()


def button(pick, table):
    """A button that is really there, mostly pressed by the right person."""
    if not table.prompts:
        return stirring(pick, table)
    prompt = pick.choice(table.prompts + table.questions() * 3)
    action = filled(pick, table, pick.choice(BUTTONS[type(prompt)]), optional=0)
    if isinstance(prompt, prompts.Turn) and table.yet_to_act(table[prompt.who]):
        action = pick.choice([action, a.Attack(by_summons=True)])
    user = pick.choice([*table.awaited(prompt) * 4, *table.gms * 2, BOB])
    return user, msgspec.structs.replace(action, prompt=prompt.id)


def stirring(pick, table):
    """What a GM does to keep a game from dying out."""
    gm, down = table.gms[0], [pc for pc in table.party if not pc.standing]
    if not table.fight:
        return gm, a.Start(enemies="2 goblins")
    if down and pick.random() < 0.7:
        pc = pick.choice(down)
        remedies = {"uncertain": a.CheckVitals(target=pc.id), "dead": a.Revive(target=pc.id, hp=5)}
        return gm, remedies.get(pc.status, a.ChangeHp(target=pc.id, amount=20))
    if len(table.party) < 2:
        return pick.choice([ANN, BOB]), a.Join()
    if learners := [pc for pc in table.party if pc.standing and pc.sheet.xp >= 4]:
        return gm, a.Advance(character=learners[0].id)
    if pick.random() < 0.25 and (pc := pick.choice(table.party)).standing:
        # The rarer abilities, which random buttons seldom get through.
        usable = choosing.usable(table, pc)
        ability = pick.choice([it for it in usable if it.spell or it.summons] * 3 + usable)
        return gm, a.UseAbility(actor=pc.id, ability=ability.name, defile="wide")
    stats, npc = pick.choice(FOES[table.ruleset]), pick.choice(table.npcs or table.party)
    return gm, pick.choice(
        [
            a.AddEnemy(name=LURKER, stats=stats, hidden=True, count=pick.choice([1, 2])),
            a.AddEnemy(name="Orc", stats=stats, range=pick.choice([None, "near", "far"])),
            a.ChangeHp(target=pick.choice(table.npcs or table.party).id, amount=-3),
            a.SetRange(target=pick.choice(table.npcs or table.party).id, range="far"),
            a.Check(instinct=True, difficulty=15),
            a.AddEnemy(name="Door", stats="HP 3; obstacle"),
            a.Check(against="Door", skill="stealth"),
            a.Check(instinct=True, difficulty=15, target=pick.choice(["Orc", LURKER])),
            a.Award(xp=4),
            a.AddEnemy(name="Guide", stats=stats, side="party"),
            a.EditEnemy(target=npc.id, side="enemies" if npc.ally else "party"),
            a.AddCondition(
                target=pick.choice(table.party).id, name="Held", cant_act=True, rounds=1
            ),
            a.EditEnemy(target=pick.choice(table.npcs or table.party).id, state="surrendered"),
            a.Check(instinct=True, difficulty=SECRET_DIFFICULTY, secret=True),
        ]
    )


def trading(pick, table):
    """A gain, a spending or a handing over, mostly of what is there and by someone who may."""
    if not table.characters:
        return anything(pick, table)
    pc, other = pick.choice(table.characters), pick.choice(table.characters)
    user = pick.choice([pc.owner, pc.player, other.player, *table.gms])
    held = [supply.name for supply in counting.of(pc) if supply.held]
    if not held or pick.random() < 0.25:
        name, amount = pick.choice(SUPPLIES), pick.choice(AMOUNTS)
        return user, a.ChangeItem(character=pc.id, name=name, amount=amount)
    name, amount = pick.choice(held), pick.choice(["1", "1", "2", "all", "1,000"])
    return user, a.ChangeItem(character=pc.id, name=name, amount=amount, give_to=other.id)


def anything(pick, table):
    user = pick.choice([*table.gms * 5, GM, ANN, ANN, BOB, STRANGER, MANAGER])
    kind = pick.choice([*RULES, *[a.Attack] * 6, a.ChangeHp, a.AddCondition, a.EditEnemy, a.Join])
    return user, filled(pick, table, kind)


def filled(pick, table, kind, optional=0.35):
    """An action with its required fields, and some of the others, filled in at random."""
    enemy = kind in (a.AddEnemy, a.EditEnemy)
    everyone = table.characters + table.npcs
    typed = [c.name for c in everyone] + ["party", "enemies", "Orc", LURKER, "nobody", " "]
    someone = [*typed, *(c.id for c in everyone), ", ".join(pick.sample(typed, 2))]
    weapons = ["dagger", "short sword", "bow", "unarmed", "#0"]
    settings = {**options.CHOICES, "timer": ["off", "10m", "x"], "ruleset": ["froth", "dt"]}
    option = pick.choice(list(settings))
    values = {
        **dict.fromkeys(["target", "actor", "attacker", "character"], someone),
        **dict.fromkeys(["nonlethal", "choose", "blow", "properly", "instinct"], (True, False)),
        **dict.fromkeys(["secret", "hidden", "confirmed", "two_handed"], (True, False)),
        **dict.fromkeys(["away", "co_gm"], (True, False)),
        **dict.fromkeys(["count", "rounds", "hours", "hp", "position"], (1, 1, 2, 3, 0, 10**6)),
        **dict.fromkeys(["weapon", "offhand"], weapons),
        **dict.fromkeys(["dodge", "counter"], ("ask", "always", "never")),
        "prompt": ["spent", *(prompt.id for prompt in table.prompts)],
        "name": ["Ann", "Eve", "Orc", "Orc 2", "goblin", "Troubled", "Freeze", "party", "\0"],
        "stats": [*(FOES if enemy else HEROES)[table.ruleset], "???"],
        "add": ["Level 2", "HP 4", "dagger", "Urumi (+3)", "HP 0"],
        "remove": ["HP", "dagger", "long sword", "nothing"],
        **dict.fromkeys(["settle", "keep"], ("", "", "", "0")),
        **dict.fromkeys(["doubt", "question"], (0, 1)),
        **dict.fromkeys(["spell", "cant_act", "built"], (False, False, True)),
        "against": [*someone, "Door"],
        "ability": [a.name for c in everyone for a in choosing.usable(table, c)] + ["nothing"],
        **dict.fromkeys(["say", "text", "words"], ("For the king!", "*", "x" * 400)),
        **dict.fromkeys(["rest", "leftovers", "likely", "by_summons"], (True, False)),
        "waiting": ["spent", *(prompt.id for prompt in table.prompts)],
        "portrait": ["", "face"],
        "note": ["", "I read that file as UTF-16."],
        "cure": ["Poisoned", "#heal"],
        "defile": ["no", "near", "wide"],
        "outcome": ["damage", "heal", "condition", "story"],
        "effect": ["Mild", "can't act, 1 round", "?"],
        "state": ["fighting", "surrendered", "fled"],
        "side": ["party", "enemies"],
        "per_round": [-2, 2],
        "xp": [1, 4, -1, 0],
        "item": ["Potion (heal 5, 2 uses)", "rope x2", "dagger", "Potion (nonsense, 2 uses)"],
        "choice": ["Cooking", "Dodge", "Battle"],
        "traits": ["sly", "#0", "nothing"],
        "modifier": [-3, 5, 10**6],
        "edge": ["helped", "hindered"],
        "take": ["hp", "condition"],
        "amount": [-30, -6, -1, 0, 4, 30],
        "severity": SEVERITIES,
        "applies": ["all", "attack", "defense", "instinct"],
        "skill": ["stealth", "sly", "?"],
        "difficulty": [5, 15, 20, 10**6],
        "behavior": BEHAVIORS,
        "dice": ["2d6+1", "d"],
        "ruleset": ["froth", "dt", "chess"],
        "first": ["enemies", "players"],
        "enemies": ["3 goblins", "ork, wolf", "99 rats", "nothing"],
        "moment": [table.fight.moment if table.fight else "", "past"],
        "range": ["near", "far"],
        "entries": [(entry,) for entry in catalog.ready_mades(pick.choice(["froth", "dt"]))],
        "wound": ["ask", "hp", "condition"],
        "user": [GM, GM, ANN, STRANGER],
        "options": [{option: value} for value in settings[option]],
        "not_before": [0, 0, 600],
        "check": [None, None, 1],
        "kept": [0, 1],
        "revision": [0, *table.undo[-1:] * 4],
        "rule": ["5e", "5e", "uncertain", "2d6: 2-5 dead; 6+ winded", "d6: 1 dead", "nothing"],
        "player": [ANN, STRANGER],
        "player_name": ["Ann"],
        "goes_on": [True, False],
        "stand_in": [ANN, BOB, STRANGER],
        "take_back": [False, False, True],
        "mark": ["save", "save", "hit", "critical hit"],
        "after": [0, *(len(prompt.cup.marks) for prompt in table.bare_cups * 3)],
        "aid": ["heal", "stabilize"],
        "give_to": [*someone, f"<@{BOB}>"],
        "way": ["spend", "give"],
        "roll": ["attack", "dodge", "instinct"],
    }
    if kind is a.ChangeItem:
        values |= {"name": SUPPLIES, "amount": AMOUNTS}
        optional = 0.6
    chances = {"prompt": optional / 4, "target": optional * 2}
    return kind(
        **{
            field.name: pick.choice(values[field.name])
            for field in msgspec.structs.fields(kind)
            if field.required or pick.random() < chances.get(field.name, optional)
        }
    )
