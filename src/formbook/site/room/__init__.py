"""`serve --room`: a site on a laptop, whose network anyone in the room may be reading."""
