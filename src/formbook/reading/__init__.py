"""Files and frames to `Matches`."""
