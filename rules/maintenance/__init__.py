"""Rules that work on any record type: undoing, merging, forgetting."""
