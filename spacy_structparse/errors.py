"""The error for input that a user can put right."""


class InputError(ValueError):
    """A file, string or setting is unusable. The message says where and why."""
