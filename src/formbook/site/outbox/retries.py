"""How long work stays claimed, and how long it waits after a failure."""

from datetime import timedelta

# After this long without a sign of life, a process is taken to have died.
LEASE = timedelta(minutes=3)


def back_off(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    return min(first * (1 << min(failures - 1, 20)), longest)
