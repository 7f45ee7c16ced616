"""Outlook's .msg files (MS-OXMSG) as ordinary mail."""

import codecs
import re
import struct
from email.message import EmailMessage
from io import BytesIO

import olefile

from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import limits
from hamwise_trainer.reading.decoding import decode_text

# Property numbers, from MS-OXPROPS.
_HEADERS, _PLAIN_BODY, _HTML_BODY = 0x007D, 0x1000, 0x1013
_SUBJECT, _MESSAGE_ID, _DISPLAY_TO = 0x0037, 0x1035, 0x0E04
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP_ADDRESS = 0x0C1A, 0x0C1F, 0x5D01
_LONG_FILE_NAME, _FILE_NAME, _MEDIA_TYPE = 0x3707, 0x3704, 0x370E
_HTML_CODE_PAGE, _TEXT_CODE_PAGE = 0x3FDE, 0x3FFD
_CODE_PAGES = {
    20866: "koi8-r",
    50220: "iso-2022-jp",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65001: "utf-8",
    950: "big5",
    874: "windows-874",
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
}
_PROPERTIES = "__properties_version1.0"
_FIRST_HEADER = re.compile(r"^[!-9;-~]+:", re.MULTILINE)
# The transport headers describe a MIME structure that Outlook has taken apart.
_OLD_STRUCTURE = re.compile(r"^(?:content-[\w-]+|mime-version):.*\n(?:[ \t].*\n)*", re.I | re.MULTILINE)


def convert(data: bytes) -> bytes:
    try:
        with olefile.OleFileIO(BytesIO(data)) as file:
            if not file.exists(_PROPERTIES):
                raise UnreadableMessage("This is an Office document, not an Outlook message.")
            return _Item(file).as_mail()
    except UnreadableMessage:
        raise
    except Exception as error:  # olefile raises whatever a damaged table happens to cause
        raise UnreadableMessage("This Outlook file is damaged. Save the message again.") from error


class _Item:
    def __init__(self, file: olefile.OleFileIO) -> None:
        self._file = file
        table = file.openstream(_PROPERTIES).read(1 << 16)[32:]
        entries = struct.iter_unpack("<HHII4x", table[: len(table) // 16 * 16])
        self._numbers = {number: value for _, number, _, value in entries}

    def as_mail(self) -> bytes:
        mail = EmailMessage()
        html = self._text(_HTML_BODY) or decode_text(
            self._stream(_HTML_BODY, "0102"), self._charset(_HTML_CODE_PAGE)
        )
        body = html.rstrip("\0") or self._text(_PLAIN_BODY)
        mail.set_content(body, subtype="html" if html else "plain", cte="8bit")
        folders = sorted({path[0] for path in self._file.listdir() if path[0].startswith("__attach")})
        for folder in folders[: limits.ATTACHMENTS]:
            name = self._text(_LONG_FILE_NAME, folder) or self._text(_FILE_NAME, folder)
            kind = re.fullmatch(
                r"(application|image|audio|video)/([\w.+-]+)", self._text(_MEDIA_TYPE, folder)
            )
            maintype, subtype = kind.groups() if kind else ("application", "octet-stream")
            mail.add_attachment(b"", maintype, subtype, filename=" ".join(name.split()))
        if folders:
            mail.set_boundary("=_outlook")  # a random one would change the fingerprint at each reading
        return self._headers().encode() + mail.as_bytes()

    def _headers(self) -> str:
        received = self._text(_HEADERS).replace("\r\n", "\n")
        if first := _FIRST_HEADER.search(received):
            return _OLD_STRUCTURE.sub("", received[first.start() :].partition("\n\n")[0].rstrip() + "\n")
        # Mail that never left the organisation has no headers.
        name = self._text(_SENDER_NAME).replace("\\", "").replace('"', "")
        address = self._text(_SENDER_SMTP_ADDRESS) or self._text(_SENDER_ADDRESS)
        fields = {
            "From": f'"{name}" <{address}>' if "@" in address else name,
            "To": self._text(_DISPLAY_TO),
            "Subject": self._text(_SUBJECT),
            "Message-ID": self._text(_MESSAGE_ID),
        }
        return "".join(f"{key}: {' '.join(value.split())}\n" for key, value in fields.items() if value)

    def _text(self, number: int, folder: str = "") -> str:
        if wide := self._stream(number, "001F", folder):
            return decode_text(codecs.BOM_UTF16_LE + wide).rstrip("\0")
        return decode_text(self._stream(number, "001E", folder), self._charset(_TEXT_CODE_PAGE)).rstrip("\0")

    def _stream(self, number: int, kind: str, folder: str = "") -> bytes:
        path = f"{folder}/__substg1.0_{number:04X}{kind}".lstrip("/")
        return self._file.openstream(path).read(limits.TEXT_BYTES) if self._file.exists(path) else b""

    def _charset(self, number: int) -> str:
        page = self._numbers.get(number) or self._numbers.get(_HTML_CODE_PAGE, 1252)
        return _CODE_PAGES.get(page, f"cp{page}")
