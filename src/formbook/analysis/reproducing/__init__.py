"""Finding the system and parameters that gave an old table, from its results."""
