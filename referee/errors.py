"""The failures that are told in a sentence, without a traceback."""

#: The exit status of a command that a signal has stopped.
INTERRUPTED = 130


class ArenaError(Exception):
    """The work could not be done. It is never counted against a bot."""

    exit_status = 1


class UsageError(ArenaError):
    """The command line, `arena.toml` or a file that they name is wrong."""

    exit_status = 2
