"""wowprobe."""
