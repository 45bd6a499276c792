"""Named actions, and the rules, watchers and zone editor that run on a bot."""
