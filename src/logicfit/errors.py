"""The errors that logicfit raises on purpose."""


class LogicfitError(Exception):
    """An error whose message is written for the user."""

    exit_status = 1


class InputError(LogicfitError, ValueError):
    """A file, an option or an argument cannot be used. The message names the cause."""

    exit_status = 2


class CheckError(LogicfitError):
    """A solver failed, or its answer did not pass logicfit's check."""
