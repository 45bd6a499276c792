"""An offline realm that behaves as vmangos does."""
