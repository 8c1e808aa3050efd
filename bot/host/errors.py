"""How a command fails."""


class HostError(Exception):
    """What stops a command and how to put it right, in a sentence for the host."""
