"""The spreadsheet side of /campaign import and /campaign export."""
