from msgspec.structs import replace

from rules.relationships.grant import grant
from rules.relationships.reserve import held_as
from rules.table import session_moves
from rules.table.cast import Npc, party
from rules.table.sessions import Attendance, SessionRules


def test_with_sign_up_a_granted_die_waits_while_its_character_has_no_player(draft):
    draft.put(SessionRules(Attendance.SIGN_UP))
    pc = draft.put(replace(party(draft)[0], player=None))
    granted = grant(draft, pc, draft.put(Npc(draft.new_id(), "Duke")), 6)
    session_moves.end(draft, session_moves.start(draft, None, "1"))
    term = held_as(draft, granted).term
    assert (term.awake, term.expired) == (True, False)
