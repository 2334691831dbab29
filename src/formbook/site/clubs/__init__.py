"""Clubs, games and players, and who may do what."""
