"""Nudging those whom a live post waits for."""

from tests.guards.scenes import GO_ROUND, button

SCENES = [button(("bo", "gm"), "nudge", GO_ROUND, "Nudge", changes=False, says="nudged them")]
