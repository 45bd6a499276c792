"""The objects in sight: their kinds, names, motion and auras."""
