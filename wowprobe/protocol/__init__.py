"""Bytes to messages and back, for every build. Nothing here does I/O."""
