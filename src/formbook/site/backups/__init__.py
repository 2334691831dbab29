"""Keeping a site safe: backups, checks and exports."""
