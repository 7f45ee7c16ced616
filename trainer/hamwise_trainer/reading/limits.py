"""How much of a message is read and kept. docs/reading-mail.md states the same figures."""

# Past these a message is refused.
MESSAGE_BYTES = 150 << 20  # the most that Exchange can be set to accept
HEADER_BYTES = 1 << 20
NESTING = 50
PARTS = 2_000

# Past these the rest is left unread.
TEXT_BYTES = 2 << 20  # all text parts together, before they are decoded
HTML_TAGS = 20_000  # opening and closing, in all parts together
HTML_WORK = 1_000_000  # the sum, over all tags, of the elements open there
STYLE_CHARACTERS = 2_000  # one element's or one rule's declarations

# A `Message` is what gets stored, so it keeps no more than these.
BODY_CHARACTERS = 20_000
SUBJECT_CHARACTERS = 1_000
HEADER_CHARACTERS = 24_000
LONG_HEADER_CHARACTERS = 4_000  # one value, once the headers are too long together
LINKS = 100
URL_CHARACTERS = 500
NAME_CHARACTERS = 200  # a link's text or an attachment's name
ATTACHMENTS = 50
