"""Transfer encodings and charsets, undone as forgivingly as a mail client undoes them."""

import binascii
import codecs
import re
from functools import lru_cache

import webencodings

# Mail clients read these, though the WHATWG list, made for browsers, leaves them out.
_MAIL_CHARSETS = {
    "cp850": "cp850",
    "cp932": "cp932",
    "cp936": "gb18030",
    "cp949": "cp949",
    "hz-gb-2312": "hz",
    "iso-2022-kr": "iso2022_kr",
    "unicode-1-1-utf-7": "utf-7",
    "utf-7": "utf-7",
}
# Senders use the extensions of these charsets under the plain name.
_SUPERSETS = {"gbk": "gb18030", "iso2022_jp": "iso2022_jp_ext"}
_DOUBLE_BYTE = frozenset({"gb18030", "big5hkscs", "cp932", "cp949", "euc_jp", "utf-16-le", "utf-16-be"})
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, *UTF16_MARKS)

_PROSE_LINE = re.compile(rb"^(?:--|__|\S{1,15} \S)", re.MULTILINE)
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]+")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r\f")) + b"\x7f"
# Zero-width characters, soft hyphens, direction marks, fillers, tags and halves of surrogate pairs.
_UNSEEN = re.compile(
    "[\x80-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ud800-\udfff\ufe00-\ufe0e\ufeff\uffa0\U000e0000-\U000e01ef]"
)


@lru_cache(maxsize=256)
def _codec(label: str) -> str:
    label = label.strip().lower()
    if label in _MAIL_CHARSETS:
        return _MAIL_CHARSETS[label]
    encoding = webencodings.lookup(label) if label.isascii() else None
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return "cp1252"
    name: str = encoding.codec_info.name
    return _SUPERSETS.get(name, name)


def decode_text(data: bytes, label: str = "") -> str:
    """Text in the charset that `label` names, read as Windows-1252 if that is none we know."""
    codec = _codec(label)
    if data.startswith(BYTE_ORDER_MARKS):
        codec = "utf-16" if data.startswith(UTF16_MARKS) else "utf-8-sig"
    elif data.isascii():
        if codec == "cp1252":
            return data.decode("ascii")
    elif codec != "utf-8":
        # Mailers mislabel UTF-8, and pasted source keeps the label of bytes it no longer has. A few
        # characters of a double-byte charset can be valid UTF-8 by chance, so those take more.
        try:
            text, used = codecs.utf_8_decode(data, "strict", False)
            if used - len(text) > (6 if codec in _DOUBLE_BYTE else 0):
                return text
        except UnicodeDecodeError:
            pass
    return data.decode(codec, "replace")


def decode_base64(data: bytes) -> bytes:
    """Also when it is cut short, padded midway, holds stray characters or ends in a list's footer."""
    try:
        return binascii.a2b_base64(data.replace(b"\n", b""), strict_mode=True)
    except binascii.Error:
        prose = _PROSE_LINE.search(data)
    end = prose.start() if prose else len(data)
    runs = _NOT_BASE64.sub(b"", data[:end]).split(b"=")
    decoded = b"".join(binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs)
    return decoded + b"\n" + data[end:] if prose else decoded


def decode_transfer(data: bytes, encoding: str) -> bytes:
    if not encoding:
        return data
    encoding = encoding.lower()
    if "base64" in encoding:
        return decode_base64(data)
    if "quoted" in encoding:
        return binascii.a2b_qp(data.replace(b"= \n", b"=\n"))
    return data


def without_unseen(text: str) -> str:
    """Drops the characters that draw nothing, which spam puts inside its words."""
    if not text.isascii():
        text = _UNSEEN.sub("", text)
    return text.encode().translate(None, _CONTROLS).decode()
