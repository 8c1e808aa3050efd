"""Chains between crewmates, and contacts outside the crew."""

MECHANIC = "chains"
