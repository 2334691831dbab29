"""The third stage: a sheet's rows as matches, by its layout."""
