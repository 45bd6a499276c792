"""What the server does to a player, whether a message or a command asked for it."""
