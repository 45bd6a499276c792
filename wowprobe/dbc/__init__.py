"""The game's own files."""
