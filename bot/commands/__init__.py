"""Declaring an action: its access, its options, and the context that its handler gets."""
