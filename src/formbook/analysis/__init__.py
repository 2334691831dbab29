"""Questions about rating systems themselves."""
