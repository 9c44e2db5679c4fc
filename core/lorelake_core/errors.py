"""The errors that blame an input or a service rather than the code."""


class InputError(Exception):
    """A file or value that cannot be used. The message is one line: the cause, then the remedy."""


class ProviderError(Exception):
    """The model could not be asked: a transport failure, a bad key or a rate limit."""


class WorkerError(Exception):
    """The worker processes or the Dask cluster failed, through no fault of any file."""
