"""Messages into state and events, one subject a file."""
