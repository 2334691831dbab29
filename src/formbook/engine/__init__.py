"""The one replay loop, its compilation, and the ratings that it gives."""
