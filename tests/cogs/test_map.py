import subprocess
import sys
from xml.etree import ElementTree

import pytest

from cogs.map import graph as drawing
from cogs.map import renderer


@pytest.fixture
def drawn(monkeypatch):
    """The words on the last map, read from the same graph drawn as SVG."""
    graphs, png = [], drawing.png
    monkeypatch.setattr(drawing, "png", lambda graph: graphs.append(graph) or png(graph))

    def words():
        svg = ElementTree.fromstring(renderer.rendered(graphs[-1], "svg"))
        return [text.text.replace("\xa0", " ") for text in svg.findall(".//{*}text")]

    return words


def picture(reply):
    [attachment] = reply.messages[0].attachments
    return attachment


async def test_the_map_is_a_private_picture_with_alt_text_and_a_legend(table, drawn):
    await table.ana.does("chain forge", target="Bo", tightness="taut")
    await table.gm.does("npc add", name="Watch", kind="faction")
    await table.bo.does("contact add", npc="Watch", role="rival")
    reply = await table.ana("map")
    assert reply.private
    assert (await picture(reply).read()).startswith(b"\x89PNG")
    assert picture(reply).description == "A map of 2 ties. Bo to Watch: rival contact. Ana and Bo: taut +0 chain."
    assert {"Ana", "Bo", "Watch", "character", "faction", "mixed", "hostile"} <= {each.strip() for each in drawn()}
    shared = await table.ana.press(reply, "Share")
    assert shared.public
    assert picture(shared).description == picture(reply).description


async def test_with_no_ties_there_is_nothing_to_draw(table):
    assert "no ties" in await table.ana.refused("map")


async def test_a_focus_shows_one_neighbourhood(table, drawn):
    await table.ana.does("contact add", npc="Duke")
    await table.bo.does("contact add", npc="Duke")
    await table.ana.does("chain forge", target="Bo")
    await table.ana.does("chain forge", target="Cyrus")
    reply = await table.cy("map", focus="duk")
    assert "A map of 3 ties" in picture(reply).description
    assert "Cyrus" not in drawn()
    assert "Bo → Duke · neutral contact" in reply


async def test_names_are_drawn_as_typed(table, drawn):
    names = [
        "李明",
        "مرحبا",
        '"];a->b[x="',
        r"\N \G \n \\",
        "end\\",
        "<b>x</b>",
        "&amp; &",
        "<",
        "{a|b}",
        "🐉",
        "D'Arcy",
    ]
    for name in names:
        await table.ana.does("contact add", npc=name)
    assert picture(await table.ana("map")).size
    assert set(names) <= set(drawn())


async def test_a_large_map_shows_the_strongest_ties_and_says_so(table, drawn):
    for number in range(30):
        await table.ana.does("contact add", npc=f"{'Sailor ' * 10}{number}")
    await table.cy.does("relationship add", npc="Nemesis", type="negative", score=3)
    reply = await table.ana("map")
    assert "Showing 20 of 31 ties: the strongest" in reply
    assert "Nemesis" in drawn()
    assert len(picture(reply).description) <= 1024


async def test_a_hidden_npc_is_on_the_gms_own_map_alone(table, drawn):
    await table.ana.does("chain forge", target="Bo")
    await table.gm("npc add", name="Spider", hidden=True)
    await table.gm("standing set", npc="Spider", level=-2)
    own = await table.gm("map")
    assert "Spider" in drawn()
    for look in (lambda: table.gm.press(own, "Share"), lambda: table.ana("map")):
        reply = await look()
        assert "Spider" not in reply.text + picture(reply).description + "".join(drawn())
    assert "Share" not in (await table.gm("map", focus="Spider")).labels


def test_the_bot_starts_without_graphviz_or_the_dice_parser():
    code = "import sys, cogs; sys.exit(bool({'pygraphviz', 'lark'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
