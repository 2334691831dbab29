"""The commands that keep a site safe."""
