"""Failures that a person can act on."""


class HamwiseError(Exception):
    """Its text is one plain sentence or two that say what went wrong and what to do next."""


class UnreadableMessage(HamwiseError):
    """One message is past a stated limit or is no mail at all. Others can still be read."""


class DamagedDatabase(HamwiseError):
    """A database file cannot be read. The file is left as it was found."""
