"""Why an account cannot be reached. Each kind calls for a different response."""

from hamwise_trainer.errors import HamwiseError


class NeedsSignIn(HamwiseError):
    """The user has to act. Trying the same secret again and again can lock the account."""


class Offline(HamwiseError):
    """The network or the server is not there just now. Try again later."""


class BadCertificate(HamwiseError):
    """The server did not prove who it is, so no secret was sent.

    `can_trust` marks a self-made certificate on this very computer, such as Proton Bridge's, which
    an interface may offer to trust.
    """

    def __init__(self, text: str, can_trust: bool = False) -> None:
        super().__init__(text)
        self.can_trust = can_trust


def quoted(reply: object, limit: int = 200) -> str:
    """Another program's words, as one short printable line."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in str(reply)).split())
    return line if len(line) <= limit else f"{line[:limit]}…"
