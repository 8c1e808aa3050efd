"""Reliance: points placed on motivations, and the strain that wears them away."""

MECHANIC = "reliance"
