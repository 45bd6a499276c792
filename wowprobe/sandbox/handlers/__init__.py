"""What the sandbox does with each message of a player in the world, by subject."""
