"""The contracts of the text helpers, on seeded random text."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.render import text
from tests.render.markdown import read

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
PIECES = [
    *"\\*_~`|<>[]()#@:-+.!&;/ a1é👹\u200d",
    *("@everyone", "<@&123>", "http://a.example", "discord.gg/x", ":skull:", "&amp;", "123", "-# "),
]
typed = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
names = typed.map(lambda t: " ".join(t.split())).filter(lambda name: name.strip("-"))
room = st.integers(20, 80)


@seeded
@given(names)
@example("1.")
@example("+")
@example("123) a")
@example("&amp;")
def test_escaped_text_is_shown_as_typed_even_at_the_head_of_a_line(name):
    shown, kinds = read(f"{text.escape(name)} passes")
    assert shown == f"{name} passes"
    assert kinds <= {"paragraph", "inline", "text"}


def test_length_counts_utf_16_units():
    assert [*map(text.length, ["", "Ork", "é", "👹 a", "\ud83d", "\ufeff"])] == [0, 3, 1, 4, 1, 1]


@seeded
@given(typed, room)
def test_clip_keeps_the_start_and_never_leaves_an_open_escape(line, most):
    clipped = text.clip(line, most)
    assert text.length(clipped) <= most
    if text.length(line) <= most:
        assert clipped == line
    else:
        assert line.startswith(clipped[:-1]) and clipped[-1] == "…" and clipped[-2:-1] != "\\"


@seeded
@given(names, st.integers(1, 99), room)
def test_a_label_keeps_the_number_that_tells_namesakes_apart(name, number, most):
    label = text.label(f"{name} {number}", most)
    assert text.length(label) <= most and label.endswith(f" {number}")


@seeded
@given(st.lists(names, max_size=12), room)
def test_fit_stays_within_its_room_and_counts_what_it_leaves_out(lines, most):
    fitted = text.fit(lines, most)
    assert text.length(fitted) <= most
    if text.length("\n".join(lines)) <= most:
        assert fitted == "\n".join(lines)
    elif len(lines) > 1:
        *kept, rest = fitted.split("\n")
        assert kept[1:] == lines[1 : len(kept)] and rest == f"…and {len(lines) - len(kept)} more"


@seeded
@given(st.lists(typed, max_size=12), room)
def test_pages_each_fit_and_lose_nothing(lines, most):
    pages = text.pages(lines, most)
    assert pages and all(text.length("\n".join(page)) <= most for page in pages)
    kept = "".join(piece for page in pages for piece in page)
    assert kept.replace(" ", "") == "".join(lines).replace(" ", "")


@seeded
@given(st.floats(0, 1))
def test_a_bar_is_empty_only_at_nothing_and_full_only_at_everything(share):
    bar = text.bar(share)
    assert (len(bar), "█" in bar, "░" in bar) == (10, share > 0, share < 1)
