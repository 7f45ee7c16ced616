"""A message as the filter sees it. This is also all that is stored of an example."""

from typing import NamedTuple


class Link(NamedTuple):
    url: str
    text: str  # what the reader sees; empty for an image or a bare address in plain text


class Attachment(NamedTuple):
    name: str
    content_type: str


class Message(NamedTuple):
    fingerprint: str  # 32 hex digits, the same wherever the message came from
    headers: tuple[tuple[str, str], ...]  # in order: lower-case name, unfolded and decoded value
    subject: str
    body: str  # what a person sees
    links: tuple[Link, ...]
    attachments: tuple[Attachment, ...]
    html_tags: int  # 0 for plain text
    images: int
    hidden_characters: int  # text in the HTML that a person would not see, left out of `body`

    @property
    def text(self) -> str:
        """Subject and body: the text that clues point into."""
        return f"{self.subject}\n\n{self.body}"

    def header(self, name: str) -> str:
        """The topmost value of the header with this lower-case name, or an empty string."""
        for key, value in self.headers:
            if key == name:
                return value
        return ""
