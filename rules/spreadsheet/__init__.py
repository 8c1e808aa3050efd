"""A campaign as the tables of a spreadsheet, in both directions. Each mechanic declares its own in `columns.py`."""
