"""Dice notation for /roll: `reading.read` turns what was typed into a request, and `rolling.roll` rolls it."""
