"""Volumes, the exit latch and zones. Nothing here does I/O."""
