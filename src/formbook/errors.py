"""The one exception that Formbook raises for bad input."""


class InputError(ValueError):
    """Input that can't be used. The message gives the place, the cause and the way out."""
