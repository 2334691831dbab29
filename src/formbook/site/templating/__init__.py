"""Django's templates, compiled to Python functions that give the same text several times faster."""
