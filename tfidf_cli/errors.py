"""The exception types of expected failures."""


class TfidfError(Exception):
    """A failure that the user can fix. `message` states the cause, and `hint` the remedy."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}. {self.hint}" if self.hint else self.message


class UsageError(TfidfError):
    """An option's value, or a combination of options, is invalid."""


class InputError(TfidfError):
    """A file or row cannot be read. The message starts with its name."""


class EmptyCorpusError(TfidfError):
    """The corpus has no documents, or no terms within the df limits."""


class BackgroundError(TfidfError):
    """A background file is corrupt, or was written by a newer version."""


class OutputError(TfidfError):
    """A result cannot be written."""


class WorkerError(TfidfError):
    """A worker, a cluster or the temporary directory failed."""


class UnreadableError(Exception):
    """A reader's failure on the current file. The caller adds the file's name and reports an `InputError`."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint
