"""The first stage: a source's bytes as sheets of cells."""
