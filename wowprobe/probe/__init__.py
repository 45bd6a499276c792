"""Checks of a server's portals."""
