"""These are the pages of /help: a first fight, and one for each larger subject."""

from typing import NamedTuple


class Page(NamedTuple):
    title: str
    # Under the title, in the picker.
    hint: str
    text: str
    # Whether the game's own example follows the text.
    shows_a_stat_line: bool = False


FIRST_FIGHT = """**A first fight**
1. The GM types `/combat start` with `enemies: 3 goblins`.
2. Players press **Join** and pick a character. The GM presses **Begin**.
3. The GM presses **All attack**, and each target chooses whether to **Dodge**.
4. On your turn, press **Attack**, or **Use** for an ability. The turn moves on by itself.
5. When someone falls, a d20 is sealed. **Check vitals** to learn if they live."""

ANY_GAME = (
    "**Playing another game?** `/cup seal` gives it a hidden death roll, with no sheet or fight."
)

_PLAYING = """\
**My last message** has your next step, and a button acts for whoever presses it. **More** has \
the rarer choices, such as traits and another weapon. `/combat status` brings the buttons back.
**Or type** `/attack`, `/dodge`, `/fulldefense` or `/pass`, which take traits and modifiers too.
**Say what you do** with `say` on `/attack`, `/dodge`, `/pass`, `/use`, `/cast` and \
`/checkvitals`. After pressing a button, `/say` adds a line.
**Before you roll,** `/odds` gives your chances, and `/rules` explains any rule.
**Fewer questions:** when you are asked one, **More** has **Always do this**. `/auto` changes \
those standing answers, marks you away, or names a stand-in to play for you.
**Other rolls:** `/check`, `/instinct` and `/roll`. `/dicestats` says how the dice have fallen.
**Afterwards,** `/combat log` has the whole fight."""

_CUP = """\
**At 0 HP** a character falls, and a d20 is sealed. No player knows whether they live.
**Check vitals**, or `/checkvitals`, lifts the cup. That takes a standing ally, or the GM.
**The fingerprint** on the card proves that the die never changed. Once the cup is lifted, \
**Verify** checks it and shows the proof.
**Last words** is for the fallen: they are shown only if the character dies. `/graveyard` \
remembers the dead.
`/rules topic:cup` has the numbers."""

_ANY_GAME = """\
**When someone drops,** type `/cup seal` with their name. It works beside any other bot.
**For the fifth edition,** add `rule:5e`, and press **Next save** on each of their turns. Nobody \
sees the saves until someone presses **Heal**, **Stabilize** or **Check vitals**.
**For any other game,** type its table as the rule: `d10: 0 shaken; 1-3 maimed; 4-9 dead`. A GM \
can save it for the server with `/cup rule`.
**The GM** runs `/gm claim` first. Then they can seal a name for a `player`, `/gm peek` and `/undo`.
**If the card has scrolled away,** `/combat status` brings its buttons back.
`/rules topic:any game` has the details."""

_SHEETS = """\
**Get a character:** `/join` offers ready-made ones, and `/character build` rolls or builds one \
with pickers.
**Or bring your own:** `/character create` takes a stat line like the one below, and \
`/character import` takes a file or a pasted table.
**Look:** `/character show` has a sheet, and `/character list` all of yours.
**Change:** `/character edit`, `/character wield` for what is in hand, and `/character advance` to \
spend XP.
**Gold, arrows and potions:** `/character item`, or **Items** on the sheet, gains, spends or hands \
them over.
**Give them a face** with `/character portrait`.
**Keep a copy** with `/character export`. `/leave` gives up a seat, and `/character delete` the \
character."""

_ABILITIES = """\
**Make one** with `/character ability`, which asks step by step. Or add a line such as \
`Healing potion (heal 5, 2 uses)` with `/character edit`.
**Use one** with **Use** on your turn, or with `/use`, which works between fights too. \
Anyone can Assist.
**Spells,** in a game that has them, go by `/cast`.
**Effects** show on the tracker. `/condition add` and `/condition remove` set them by hand.
`/rules topic:abilities` says what each costs."""

_GM = """\
**In a fight,** the **GM** button opens your private panel, with what fits now: **Next**, \
**Add enemy**, **Undo**, **End fight** and more.
**Or type** `/combat start`, `/combat add`, `/combat edit`, `/combat next` and `/combat end`.
**For your eyes:** `/gm screen` has the exact numbers, `/gm peek` the sealed die, and \
`/gm simulate` how deadly a fight would be.
**Hidden enemies:** add one with `hidden:True`. Your panel then has **Reveal**, and **Ambush** \
to strike with it.
**An enemy's roll:** in FROTH, name it as the `target` of `/check` or `/instinct`.
**Allies:** `side:party` on `/combat add`, or on `/combat edit` for an enemy who changes sides.
**Your own enemies:** `/bestiary save`, `/bestiary import` and `/bestiary list`. \
`/bestiary portrait` gives one a face.
**Mistakes:** `/undo` takes a step back, and `/hp` sets wounds right.
**Between fights:** `/gm rest`, `/gm award` for XP, and `/gm give` for loot.
**The table:** `/gm options` has its rules and timer, and `/gm handover` passes it on.
**Threads** follow their channel's GMs and options. **Bring the party** moves everyone there.
**The server:** `/gm server` sets a role for GMs, and new tables' options.
**With no GM at the buttons:** `/gm options enemy_turn:auto` has the enemies act by themselves.
**If cards go missing,** `/gm checkup` says which permission I lack, and what to report."""

_PRIVACY = """\
**I keep** your characters, rolls, narration, portraits and bestiary, with your Discord id and \
display name. I don't read what anyone writes in a channel.
**`/forget`** erases yours, and asks first. With Manage Server, `/forget scope:server` erases the \
whole server's.
**Keep a copy first** with `/character export` and `/bestiary export`. Messages that are already \
in Discord stay until someone deletes them."""

# A key is the value of a posted picker, so it stays.
PAGES = {
    "playing": Page("Playing", "Your turn, your odds and standing answers", _PLAYING),
    "cup": Page("The cup", "When a character falls", _CUP),
    "any": Page("The cup for any game", "Hidden death saves for 5e, or your own table", _ANY_GAME),
    "sheets": Page(
        "Characters and sheets",
        "Making, changing and importing them",
        _SHEETS,
        shows_a_stat_line=True,
    ),
    "abilities": Page("Abilities", "Potions, spells, powers and effects", _ABILITIES),
    "gm": Page("The GM's tools", "Enemies, secrets, undo and rewards", _GM),
    "privacy": Page("Your data and /forget", "What is kept, and erasing it", _PRIVACY),
}
