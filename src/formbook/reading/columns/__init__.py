"""The second stage: a sheet's headers as a layout of roles."""
