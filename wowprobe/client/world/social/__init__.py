"""Chat, GM commands, groups and friends."""
