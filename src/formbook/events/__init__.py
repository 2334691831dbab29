"""Who plays with and against whom: pure functions of players and results."""
