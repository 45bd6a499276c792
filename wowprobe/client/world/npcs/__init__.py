"""Dealing with NPCs: gossip, vendors, trainers and quests."""
