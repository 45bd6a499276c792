"""Lint of quests, vendors, trainers and taxis, and what a change does to them.

The sweeps share `network`, `sides` and `quest_changes`, and so agree with it.
"""
