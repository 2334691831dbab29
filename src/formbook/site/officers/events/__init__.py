"""The pages on which officers set up and run events."""
