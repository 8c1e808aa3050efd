import re
import shutil
import struct
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from cogs.map import can_draw, drawing
from cogs.map.graph import Box, graph_of


@pytest.fixture
def drawn(monkeypatch):
    """The words on the last map, read from the same graph drawn as SVG."""
    graphs, png = [], drawing.png
    monkeypatch.setattr(drawing, "png", lambda graph: graphs.append(graph) or png(graph))

    def words():
        svg = ElementTree.fromstring(drawing.render(graphs[-1], "svg"))
        return [text.text.replace("\xa0", " ") for text in svg.findall(".//{*}text")]

    return words


def picture(reply):
    [attachment] = reply.messages[0].attachments
    return attachment


async def test_the_map_is_a_private_picture_with_alt_text_and_labelled_lines(table, drawn):
    await table.ana.does("chain forge", target="Bo", tightness="taut")
    await table.gm.does("npc add", name="Watch", kind="faction")
    await table.bo.does("contact add", npc="Watch", role="rival")
    reply = await table.ana("map")
    assert reply.private
    assert (await picture(reply).read()).startswith(b"\x89PNG")
    assert picture(reply).description == (
        "A map of 2 ties, with Ana, Bo and Cyrus. Bo to Watch: rival contact. Ana and Bo: taut +0 chain."
    )
    assert set(drawn()) == {"Ana", "Bo", "Cyrus", "Watch", "faction", "taut +0", "rival contact"}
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
    assert "Showing 16 of 31 ties" in reply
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


async def test_a_full_map_has_every_character_and_their_ties_before_any_standing(table, drawn):
    await table.gm.does("character create", name="Loner")
    for number in range(30):
        await table.gm.does("standing set", npc=f"Guild {number}", level=2)
    for number in range(15):
        await (table.ana, table.bo, table.cy)[number % 3].does("contact add", npc=f"Guild {number * 2}")
    reply = await table.ana("map")
    words = drawn()
    assert words.count("neutral contact") == 15
    assert {"Ana", "Bo", "Cyrus", "Loner"} <= set(words)
    assert words[words.index("Guild 28") + 1] == "Friend +2"
    assert "with Ana, Bo, Cyrus and Loner." in picture(reply).description
    width, height = struct.unpack(">II", (await picture(reply).read())[16:24])
    assert 15 * 390 / (width / 3) > 14.5, "a name's size in pixels, on a phone"
    assert height < 2 * width


async def test_buttons_focus_on_a_name_or_a_mechanic(table, drawn):
    await table.ana.does("relationship add", npc="Duke", type="complicated", score=2)
    await table.bo.does("chain forge", target="Cyrus", tightness="taut", heat=3)
    await table.gm.does("npc add", name="Page")
    await table.gm.does("npc edit", npc="Page", status="gone")
    await table.gm.does("npc tie", npc="Page", to="Duke", how="holds the chain of")
    whole = await table.ana("map")
    assert {"complicated 2", "taut +3", "holds the chain", "gone"} <= set(drawn())
    assert "Around Duke" in await table.ana.press(whole, "Duke")
    assert "Bo" not in drawn()
    await table.ana.press(await table.ana("map"), "Chains")
    assert set(drawn()) == {"Ana", "Bo", "Cyrus", "taut +3"}
    await table.ana("map", mechanic="relationship")
    assert set(drawn()) == {"Ana", "Bo", "Cyrus", "Duke", "complicated 2"}
    assert "must be one of" in await table.ana.refused("map", mechanic="chess")


async def test_without_pygraphviz_the_map_is_text(table, monkeypatch):
    assert await can_draw() is None
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    await table.ana.does("contact add", npc="Duke")
    reply = await table.ana.views("map")
    assert "is not installed" in reply
    assert "Ana → Duke · neutral contact" in reply
    assert await can_draw() == "pygraphviz is not installed"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have fonts")
def test_a_host_with_no_fonts_draws_with_ours(tmp_path, monkeypatch):
    fonts = shutil.copytree(drawing.FONTS, tmp_path / "fonts")
    settings = fonts / "fonts.conf"
    settings.write_text(settings.read_text().replace("/etc/fonts", str(tmp_path / "nowhere")))
    monkeypatch.setattr(drawing, "FONTS", fonts)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    graph = graph_of({1: Box("Zoë", is_character=True), 2: Box("Баба Яга", "Enemy −2")}, [])

    def embedded():
        """A PDF names the fonts that it was drawn with."""
        return set(re.findall(rb"/FontName /\w+\+([\w-]+)", drawing.render(graph, "pdf")))

    ours = {b"RobotoCondensed-Regular", b"RobotoCondensed-Bold"}
    assert embedded() == ours
    for font in fonts.glob("*.ttf"):
        font.unlink()
    assert not embedded()


def test_the_bot_starts_without_graphviz_or_the_dice_parser():
    code = "import sys, cogs; sys.exit(bool({'pygraphviz', 'lark'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
