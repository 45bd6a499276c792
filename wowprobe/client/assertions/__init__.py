"""Assertions that wait: `wowprobe.expect` for state, and `Bot.expect_no` for events."""
