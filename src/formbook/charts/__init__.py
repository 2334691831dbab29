"""Series to SVG."""
