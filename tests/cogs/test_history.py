import pytest

from tests.support.table import HOUR


def told(seen):
    return [line[2:] for line in seen.text.splitlines() if line.startswith("• ")]


async def every_page(user, **options):
    pages = [await user("history", **options)]
    found = [told(pages[0])]
    while "Older ▶" in pages[-1].labels:
        pages.append(await user.press(pages[-1], "Older"))
        found.append(told(pages[-1]))
    return found, pages[-1]


async def test_history_tells_what_happened_newest_first_with_every_face(table):
    await table.ana.does("chain forge", target="Bo")
    await table.ana.does("chain roll", target="Bo", rolled="6 3")
    table.load_dice(1, 2)
    await table.bo.does("chain roll", target="Ana")
    reply = await table.cy("history")
    assert reply.private
    bots, typed, *_, first = told(reply)
    assert bots.endswith("1\u20022")
    assert typed.endswith("6\u20023 (typed in)")
    assert first == "gm began the campaign."


async def test_history_narrows_to_a_name_a_session_or_both(table):
    await table.ana.does("contact add", npc="Mara")
    await table.next_session()
    await table.bo.does("contact add", npc="Mara")
    await table.bo.does("contact add", npc="Osk")
    assert len(told(await table.cy("history", about="mara"))) == 2
    assert len(told(await table.cy("history", session=2))) == 3
    assert told(await table.cy("history", about="Mara", session=1)) == ["Ana gained Mara as a neutral contact."]
    assert told(await table.cy("history", about="Osk", session=1)) == []
    assert told(await table.cy("history", about="Osk", session=9)) == []


@pytest.mark.parametrize("filters", [{}, {"about": "Ana"}, {"about": "Ana", "session": 1}])
async def test_pages_turn_both_ways_and_miss_nothing(table, filters):
    for number in range(20):
        await table.gm.does("relationship add", character="Ana", npc=f"Guard {number}", type="positive")
    await table.ana.does("roll-relationships")  # One entry, longer than a page.
    pages, page = await every_page(table.bo, rolls=True, **filters)
    lines = [line for each in pages for line in each]
    assert len(pages) == 3
    assert len(set(lines)) == len(lines) == (41 if filters else 44)
    for earlier in reversed(pages[:-1]):
        page = await table.bo.press(page, "◀ Newer")
        assert told(page) == earlier
    assert "◀ Newer" not in page.labels


async def test_what_was_undone_is_struck_out(table):
    await table.ana.does("contact add", npc="Mara")
    await table.gm.does("undo", change="Mara")
    assert told(await table.bo("history"))[:2] == [
        "gm undid: Ana gained Mara as a neutral contact.",
        "~~Ana gained Mara as a neutral contact.~~",
    ]


@pytest.mark.parametrize("ending", ["Withhold", "Give all", None])
async def test_only_its_player_reads_how_a_secret_roll_ended(table, ending):
    await table.gm.does("campaign settings", dice="hidden")
    await table.ana.does("relationship add", npc="Mara", type="positive")
    roll = await table.ana("roll-relationships", rolled="6")
    if ending:
        await table.ana.press(roll, ending)
    await table.wait(HOUR)
    assert told(await table.gm("history"))[0] == "Ana formed a positive relationship with Mara, at 1."
    own = await table.ana("history", rolls=True)
    assert "· 6" in own
    others = [await user("history", rolls=True) for user in (table.gm, table.bo)]
    for seen in (*others, await table.ana.press(own, "Share")):
        assert told(seen)[:3] == [
            "Ana's secret roll was settled.",
            "Ana rolled relationships in secret for session 1, with dice typed in.",
            "Ana formed a positive relationship with Mara, at 1.",
        ]


async def test_users_words_stay_text(table):
    await table.ana.does("contact add", npc="**@everyone** $pc")
    assert "Ana gained **@everyone** $pc as" in await table.bo("history")


async def test_a_stranger_reads_nothing(table):
    assert "no character" in await table.join("dee").refused("history")


async def test_a_merged_npcs_history_includes_the_old_ones(table):
    await table.ana.does("contact add", npc="Mags")
    await table.bo.does("contact add", npc="Margaret")
    await table.gm.does("npc merge", npc="Mags", into="Margaret")
    assert told(await table.cy("history", about="Margaret"))[1:] == [
        "Bo gained Margaret as a neutral contact.",
        "Ana gained Margaret as a neutral contact.",
    ]


async def test_hidden_npcs_leave_no_trace_in_a_players_pages(table):
    for number in range(11):
        await table.ana.does("contact add", npc=f"Guard {number}")
    before = await table.ana("history")
    assert (len(told(before)), before.labels) == (15, ["Share"])
    for number in range(40):
        await table.gm("npc add", name=f"Zephyr {number}", hidden=True)
    after = await table.ana("history")
    assert (after.text, after.labels) == (before.text, before.labels)
    assert not any("Zephyr" in name for name in await table.ana.suggestions("history", "about", "Zephyr"))
    assert "Nobody here" in await table.ana.refused("history", about="Zephyr 1")
    seen = await table.gm("history")
    assert "Zephyr 39" in seen
    assert told(await table.gm.press(seen, "Share")) == told(before)
    assert "Share" not in (await table.gm("history", about="Zephyr 39")).labels
