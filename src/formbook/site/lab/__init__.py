"""The lab and the explanation. Every figure comes from the real engine."""
