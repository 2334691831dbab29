"""What the text of a cell means, whatever its column."""
