"""Favors in a spreadsheet: those that no character earned, and who owes them."""

from msgspec.structs import replace

from rules.favors.columns import FAVORS
from rules.favors.favors import Favor, known_debtor
from rules.spreadsheet.differences import worksheets_of
from rules.table.npcs import remove_npc
from tests.rules.test_spreadsheets import add
from tests.support.spreadsheets import csv


def test_who_owes_a_favor_goes_in_once_and_comes_out_again(draft):
    file = csv("Earned by,Owed by,Favors", "Ana,Osk,2", "Ana,,1", ",,3")
    add(draft, file)
    add(draft, file)
    [page] = worksheets_of(draft, [FAVORS])
    assert page.rows == [("Ana", "", "Osk", 2), ("Ana", "", "", 1), ("", "", "", 3)]


def test_a_hidden_npc_from_a_file_is_not_named_even_once_removed(draft, osk):
    hidden = draft.put(replace(osk, hidden=True))
    add(draft, csv("Earned by,Owed by,Favors", "Ana,Osk,1"))
    [favor] = draft.all(Favor)
    assert known_debtor(draft, favor) is None
    remove_npc(draft, hidden)
    assert known_debtor(draft, favor).name == "someone"
