"""Errors that are the input's fault, not the program's."""


class InputError(Exception):
    """A user's mistake. The message is one sentence that names the cause, fit to show as it is."""
