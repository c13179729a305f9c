"""Tables, as spreadsheets save them and people paste them."""

import csv
import io
from itertools import permutations

import pytest

from tests.transfer.loading import entry, load, refusal

ROWS = [
    ["Name", "HP", "Weapon", "Damage", "Notes"],
    ["Hob", "8", "", "3", "Sly, and; quick"],
    ["Grub, the Vile", "12", "Tusks", "2 ranged", "HP 99 at night"],
]


def saved(rows, delimiter=","):
    if delimiter == "|":
        head, *body = ("| " + " | ".join(row) + " |\n" for row in rows)
        return head + "|:--" * len(rows[0]) + "|\n" + "".join(body)
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("title", ["", "Level 1 foes{0}{0}\n\n", "Campaign: Lost Mine\nsep={0}\n"])
def test_columns_are_found_by_header_in_any_order_and_case(ruleset, delimiter, title):
    expected = [
        entry("Hob", "HP 8; damage 3", ruleset),
        entry("Grub, the Vile", "HP 12; Tusks damage 2 ranged", ruleset),
    ]
    for order in list(permutations(range(5)))[::7]:
        head, first, second = ([row[at] for at in order] for row in ROWS)
        rows = [[cell.swapcase() for cell in head], first, [""] * 5, head, second]
        assert load(title.format(delimiter) + saved(rows, delimiter), ruleset) == expected


@pytest.mark.parametrize(
    ("ruleset", "table", "stats"),
    [
        ("froth", "Lvl;Hit Points;Attacks\n2;14,0;2", "Level 2; HP 14; 2 attacks"),
        ("froth", "HP,Attacks,Damage\n1 200,2E+00,1.2E+01", "HP 1200; 2 attacks; damage 12"),
        ("froth", "Max HP,Base DMG\n12 hp,Base DMG 2", "HP 12; damage 2"),
        ("froth", 'Weapon(s),Dmg\n"Bite, Tail","3, 2"', "Bite damage 3; Tail damage 2"),
        ("froth", "Damage 2,Weapon 1,Weapon 2,Damage\n4,Horn,Tail,1", "Horn dmg 1; Tail dmg 4"),
        ("froth", "Weapon,Damage\nbow +1,4", "bow +1 damage 4"),
        ("froth", "Weapon,Damage,Ranged\nSpit,2,yes", "Spit damage 2 ranged"),
        ("froth", "Attacks,Armor\nHorn damage 2,+2", "Horn damage 2; armor (+2) defense"),
        ("froth", "Armour\nBark +1; Moss +2", "Bark +1 defense; Moss +2 defense"),
        ("froth", "Skills,Traits\nSword +1,Wary +1 all", "Skills: Sword +1; Wary +1 all"),
        ("froth", "Items,HP,Level,Size\nrope,-,n/a,", "rope"),
        ("froth", "Stats\nLevel 2, dagger, Bark +1 defense", "Level 2; dagger; Bark +1 defense"),
        ("froth", 'Stats,GM notes\n"Level 2\ndagger","a\nb,c"', "Level 2; dagger"),
        ("dt", "Armor,AC,HP\nScales,4,7/9", "Scales AC 4; HP 9"),
        ("dt", "Armor,AC,HP\nleather,,5", "leather; HP 5"),
        ("dt", "AC,HP\n0,5", "HP 5"),
        ("dt", "Armor\n3", "AC 3"),
        ("dt", "mwp,Dodge (DGE),hand to hand,Ranged\n6,4,2,3", "MWP 6; DGE 4; HTH 2; RWP 3"),
    ],
)
def test_cells_mean_what_their_headers_say(ruleset, table, stats):
    delimiter = ";" if ";" in table.splitlines()[0] else ","
    content = f"Character{delimiter}" + table.replace("\n", f"\nHob{delimiter}", 1)
    assert load(content, ruleset, enemy=False) == [entry("Hob", stats, ruleset, enemy=False)]


def test_a_row_may_name_its_ruleset():
    found = load("Name,Game,HP\nRat,Double Trouble,2\nRat,,3")
    assert found == [entry("Rat", "HP 2", "dt"), entry("Rat", "HP 3")]


def test_a_document_may_hold_several_tables():
    content = "# Foes\n| Name | HP |\n|-|-|\n| **Rat** | 2 |\n\n## Big\nLevel | Name\n-|-\n3 | Ogre"
    assert load(content) == [entry("Rat", "HP 2"), entry("Ogre", "Level 3")]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        *((f"Hob{d}2{d}12", "header row") for d in ("\t", ",", ";", " | ")),
        ("Hob,8\n\nRat: HP 1", "header row"),
        ("Hob\tHP 8\t3", "header row"),
        ("Name,HP,Speed\nHob,8,30", "column “Speed”"),
        ("Name,Might\nHob,8", "column “Might”"),
        ("Who,HP,Level\nHob,8,3", "no Name column"),
        ("Name,HP\nHob,8,3", "Line 2: “3” is in a column with no header"),
        ("Name,HP\nHob,lots", "Line 2: “lots” under “HP”"),
        ("Name,HP\nHob,1.200", "not a whole number"),
        ("Name,HP,Max HP\nHob,3,8", "both 3 and 8"),
        ("Name,Damage\nHob,1d6", "no dice"),
        ("Name,Weapon,Traits\nHob,dagger,+1", "a number with no name"),
        ('Name,Weapon,Damage\nHob,"Bite, Tail",3', "one number for each"),
        ("Name,Weapon\nHob,long swrod", "Line 2, Weapon"),
        ("Name,HP\n,8", "no name"),
        ("Name,HP\nHob,", "no stats"),
        ("Name,HP\nHob,8\nTotal,8", "sum of the rows"),
        ("Name,HP,Ruleset\nHob,8,5e", "froth or dt"),
        ("Name,MWP\nHob,6", "Double Trouble"),
        ("Rat: HP 1\nName,HP\nHob,8", "above the header"),
        ("Rat,1\nName,HP\nHob,8", "above the header"),
        ('Name,HP,Notes\nHob,8,"sly\nRat,1,', "line 2 is never closed"),
        ("Name,HP\n" + "a," * 300, "200 columns"),
        ("Name,HP\n", "no entries"),
    ],
)
def test_a_table_that_is_unclear_is_refused_with_the_cause(content, said):
    assert said in refusal(content)
