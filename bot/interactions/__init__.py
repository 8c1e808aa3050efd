"""Talking to Discord: slash commands, presses and forms come in, and answers go out."""
