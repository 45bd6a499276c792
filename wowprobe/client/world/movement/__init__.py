"""Where the bot is, how it moves, and how far the server has got with what it sent."""
