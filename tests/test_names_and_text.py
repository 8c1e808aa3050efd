"""What holds for every name option and every card, shown on a few."""

import pytest
from markdown_it import MarkdownIt

from bot.messages.text import escape

HOSTILE = [
    "__Rat__*King",
    "[a](https://x) [b](https://y)",
    "@everyone <@1> <#1> </help:1>",
    "> # `x` ||y|| ~~z~~ \\",
    "1. $pc {}",
]


@pytest.mark.parametrize(
    ("name", "typed"),
    [("D'Arcy", "D’Arcy"), ("Frédéric", "frederic"), ("李明", "李明"), ("47", "47"), ("Sgt. Pepper", "pepp")],
)
async def test_a_name_resolves_as_it_is_typed(table, name, typed):
    await table.ana.does("contact add", npc=name)
    assert await table.ana.suggestions("contact remove", "npc", typed) == [name]
    assert name in await table.ana.does("contact remove", npc=typed)


async def test_a_mark_that_makes_another_letter_makes_another_name(table):
    await table.ana.does("contact add", npc="カイ")
    assert "ガイ is new" in await table.ana.does("contact add", npc="ガイ")


async def test_an_ambiguous_name_is_asked_about(table):
    for name in ("Duke Orsino", "Duke Senior"):
        await table.ana.does("contact add", npc=name)
    asked = await table.ana.refused("contact edit", npc="duke", note="A long note " * 20)
    assert asked.labels == ["Duke Orsino", "Duke Senior"]
    await table.restart()
    assert "Duke Senior · neutral · A long note" in await table.ana.press(asked, "Duke Senior")


async def test_a_near_miss_is_asked_about(table):
    asked = await table.ana.refused("chain heat", target="Cirus")
    assert "Ana ⛓️ Cyrus" in await table.ana.press(asked, "Cyrus")


async def test_a_slip_makes_a_new_npc_and_one_press_corrects_it(table):
    await table.bo.does("contact add", npc="Parkinson")
    slip = await table.ana.does("relationship add", npc="Parkinsen", type="positive", score=3)
    assert "Parkinsen is new" in slip
    assert "Only whoever" in await table.bo.press(slip, "Did you mean Parkinson?")
    assert "Parkinson · positive 3" in await table.ana.press(slip, "Did you mean Parkinson?")
    assert await table.ana.suggestions("contact add", "npc") == ["Parkinson"]


async def test_the_three_hundredth_name_can_be_picked(table):
    for number in range(300):
        user = (table.ana, table.bo, table.cy)[number % 3]
        await user.does("contact add", npc=f"Guard {number}")
        await user.does("contact remove", npc=f"Guard {number}")
    assert len(await table.ana.suggestions("relationship add", "npc", "guard")) == 25
    assert await table.ana.suggestions("relationship add", "npc", "299") == ["Guard 299"]


async def test_long_names_stay_distinct_on_buttons(table):
    for end, kind in (("one", "positive"), ("two", "negative")):
        await table.ana.does("relationship add", npc=end.rjust(80, "x"), type=kind)
    first, second, *_ = (await table.ana.does("roll-relationships", rolled="6 6")).labels
    assert (first[-3:], second[-3:]) == ("one", "two")


async def test_a_long_list_turns_its_pages_in_place(table):
    for number in range(12):
        await table.ana.does("contact add", npc=f"{number:*>80}", note="*" * 300)
    page, seen = await table.ana("contact list"), 0
    while "More ▶" in page.labels:
        seen += page.text.count("*" * 300)
        turned = await table.ana.press(page, "More")
        assert turned.messages[0].id == page.messages[0].id
        page = turned
    assert seen + page.text.count("*" * 300) == 12


@pytest.mark.parametrize("text", HOSTILE)
async def test_text_is_shown_as_typed_and_pings_nobody(table, text):
    reply = await table.ana.does("relationship add", npc=text, type="positive", note=text)
    assert reply.text.count(text) == 3
    assert text in await table.bo.refused("chain heat", target=text)
    assert not reply.messages[0].mentions


@pytest.mark.parametrize("text", HOSTILE)
def test_a_markdown_parser_finds_no_markup_in_escaped_text(text):
    _, inline, _ = MarkdownIt("gfm-like").parse(escape(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


async def test_a_blank_name_is_refused(table):
    assert "blank" in await table.ana.refused("character create", name="\u200b")
    assert "1 to 80" in await table.ana.refused("contact add", npc="x" * 81)
