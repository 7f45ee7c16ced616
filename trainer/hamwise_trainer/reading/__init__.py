"""The one mail reader: bytes or files in, `Message` out."""

from hamwise_trainer.reading.message import Attachment, Link, Message
from hamwise_trainer.reading.reader import read_message, read_text

__all__ = ["Attachment", "Link", "Message", "read_message", "read_text"]
