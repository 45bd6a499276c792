"""The bot's own character: its fields, items, spells, fights and death."""
