"""The server's trigger tables."""
