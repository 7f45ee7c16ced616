"""Walks a message's MIME tree and gathers what a mail client would show."""

import re
from collections.abc import Iterator, Mapping

from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import limits
from hamwise_trainer.reading.content import Content, bare_links
from hamwise_trainer.reading.decoding import decode_text, decode_transfer, without_unseen
from hamwise_trainer.reading.headers import decode_words, find_body, parameter, parse_headers
from hamwise_trainer.reading.markup import read_html
from hamwise_trainer.reading.message import Attachment

_MEDIA_TYPE = re.compile(r"[\w.+-]{1,40}/[\w.+-]{1,100}")
_CHARSET = re.compile(r"""charset\s*=\s*(?:3D)?["']?([\w:.-]{1,40})""", re.IGNORECASE)
_META_CHARSET = re.compile(rb"""<meta[^<>]{1,200}charset=["']?([\w:.-]{1,40})""", re.IGNORECASE)
_HTML_START = re.compile(r"\s*<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_LIKELY_BOUNDARY = re.compile(rb"\n--(\S[^\n]{0,100})\n(?i:content-)")
_AFTER_BOUNDARY = re.compile(rb"(--)|[ \t]*(?:\n|\Z)")
_BYTES_PER_TAG = limits.TEXT_BYTES // limits.HTML_TAGS  # so that many parts share one allowance of tags
_MESSAGE_TYPES = ("message/rfc822", "message/global")
_SHOWN_TYPES = ("text/plain", "text/html", "text/enriched", "text/richtext", "text/markdown")

# A part's headers by name, the bytes it lies in, and where its body starts and ends in them.
Part = tuple[Mapping[str, str], bytes, int, int]


class PartReader:
    """Reads the parts of one message. Bodies are passed as offsets, so no attachment is ever copied."""

    def __init__(self, keep_markup: bool) -> None:
        self._keep_markup = keep_markup
        self.attachments: list[Attachment] = []
        self.charset = ""  # of the first text that names one: the best guess for raw 8-bit headers
        self._parts = 0
        self._text_room = limits.TEXT_BYTES

    def read(self, part: Part, depth: int = 0, default_type: str = "text/plain") -> list[Content]:
        if depth > limits.NESTING:
            raise UnreadableMessage(f"This message's parts are nested more than {limits.NESTING} deep.")
        fields = part[0]
        content_type = fields.get("content-type", "")
        declared = _MEDIA_TYPE.search(content_type[:200])
        media_type = declared[0].lower() if declared else default_type
        if media_type.startswith("multipart/"):
            return self._read_multipart(part, media_type, depth)

        disposition = fields.get("content-disposition", "")
        name = parameter(disposition, "filename") if disposition else ""
        if not name and "name" in content_type.lower():
            name = parameter(content_type, "name")
        if media_type in _MESSAGE_TYPES:
            shown = True
        elif depth:
            shown = media_type in _SHOWN_TYPES and not disposition.lower().startswith("attachment")
        else:
            shown = media_type.startswith(("text/", "plain/"))
        if name or not shown:
            name = without_unseen(decode_words(name))
            if len(name) > limits.NAME_CHARACTERS:  # the extension tells the most
                name = name[: limits.NAME_CHARACTERS - 20] + name[-20:]
            self.attachments.append(Attachment(name, media_type))
        if media_type in _MESSAGE_TYPES:
            return self._read_forwarded(part, depth)
        return self._read_text(part, media_type) if shown else []

    def _read_multipart(self, part: Part, media_type: str, depth: int) -> list[Content]:
        fields, data, start, end = part
        boundary = parameter(fields["content-type"], "boundary").encode(errors="replace")
        children = list(self._split(data, start, end, boundary))
        if not children and (likely := _LIKELY_BOUNDARY.search(data, max(0, start - 1), end)):
            children = list(self._split(data, start, end, likely[1].rstrip()))
        if not children:
            return self._read_text(part, "")
        if media_type == "multipart/alternative":
            # Clients show the HTML, whatever the plain text beside it says; among equals, the last.
            children.sort(key=_richness)
            for child in reversed(children):
                contents = self.read(child, depth + 1)
                if any(content.text or content.images for content in contents):
                    return contents
            return []
        default_type = "message/rfc822" if media_type == "multipart/digest" else "text/plain"
        return [content for child in children for content in self.read(child, depth + 1, default_type)]

    def _split(self, data: bytes, start: int, end: int, boundary: bytes) -> Iterator[Part]:
        if not boundary:
            return
        delimiter = b"\n--" + boundary
        position = max(0, start - 1)
        opened = None
        while (found := data.find(delimiter, position, end)) >= 0:
            self._count_part()
            position = found + len(delimiter)
            if after := _AFTER_BOUNDARY.match(data, position, end):
                if opened is not None:
                    yield _part(data, opened, max(opened, found))
                if after[1]:
                    return
                opened = after.end()
        if opened is not None:  # cut short, or never closed
            yield _part(data, opened, end)

    def _count_part(self) -> None:
        self._parts += 1
        if self._parts > limits.PARTS:
            raise UnreadableMessage(f"This message has more than {limits.PARTS:,} parts.")

    def _read_forwarded(self, part: Part, depth: int) -> list[Content]:
        fields, data, start, end = part
        encoding = fields.get("content-transfer-encoding", "").lower()
        if encoding in ("base64", "quoted-printable"):
            data = decode_transfer(data[start : min(end, start + self._text_room)], encoding)
            data = data.replace(b"\r\n", b"\n")
            start, end = 0, len(data)
            self._text_room -= min(end // 2, self._text_room)
        if data.startswith((b"From ", b">From "), start, end):
            start = data.find(b"\n", start, end) + 1 or end
        inner = _part(data, start, end)
        subject = without_unseen(decode_words(inner[0].get("subject", "")[: limits.SUBJECT_CHARACTERS]))
        return [Content(subject, []), *self.read(inner, depth + 1)]

    def _read_text(self, part: Part, media_type: str) -> list[Content]:
        fields, data, start, end = part
        data = data[start : min(end, start + self._text_room)]
        self._text_room -= len(data)
        data = decode_transfer(data, fields.get("content-transfer-encoding", ""))
        content_type = fields.get("content-type", "")[: limits.LONG_HEADER_CHARACTERS]
        charset = ""
        if declared := _CHARSET.search(content_type):
            charset = declared[1]
        elif media_type == "text/html" and (meta := _META_CHARSET.search(data, 0, 2048)):
            charset = meta[1].decode()
        self.charset = self.charset or charset
        text = decode_text(data, charset)
        html = media_type == "text/html" or (not (media_type and content_type) and _HTML_START.match(text))
        if html and not self._keep_markup:
            content = read_html(text)
            self._text_room = max(0, self._text_room - content.html_tags * _BYTES_PER_TAG)
            return [content]
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "delsp=yes" in content_type.lower().replace('"', ""):  # RFC 3676: wrapped inside words
            text = text.replace(" \n", "")
        text = without_unseen(text).strip()[: limits.BODY_CHARACTERS]
        return [Content(text, bare_links(text))]


def _part(data: bytes, start: int, end: int) -> Part:
    headers_end, body_start = find_body(data, start, end)
    block = data[start : min(headers_end, start + limits.HEADER_CHARACTERS)]
    return dict(reversed(parse_headers(block))), data, body_start, end


def _richness(part: Part) -> bool:
    return part[0].get("content-type", "").lower().startswith(("text/html", "multipart/"))
