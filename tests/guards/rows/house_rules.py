"""Who may call a roll, and who may use a hidden die."""

from tests.guards.scenes import ANA, GM, RELATED, ana, button, does, gm

CALLED_FOR = (gm("campaign settings", roll_at="call"), *RELATED)
ALL_HIDDEN = (
    gm("campaign settings", roll_at="start", keep="all", dice="hidden"),
    gm("session start"),
    *RELATED,
    ana("roll-relationships", rolled="5"),
)

SCENES = [
    button(GM, "relationships.call", (*CALLED_FOR, gm("session start")), "GM: call the roll"),
    does(GM, "roll-relationships", (*CALLED_FOR, gm("session start")), call=True),
    does(ANA, "reserve spend", ALL_HIDDEN, character="Ana"),
]
