"""Mail as it is stored: what came in, and what is to go out."""
