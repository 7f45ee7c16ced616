"""A block of header lines as names and values."""

import binascii
import re
from itertools import groupby

from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import limits
from hamwise_trainer.reading.decoding import decode_base64, decode_text, without_unseen

Headers = list[tuple[str, str]]

_FIELD = re.compile(rb"[!-9;-~]{1,100}[ \t]?:")
_FOLD = re.compile(rb"\n ")  # twice as fast as `replace`
_BLANK_LINE = re.compile(rb"\n\n")
_STRAY_LINE = re.compile(rb"\n(?![ \t]|[!-9;-~]{1,100}:)")
_KNOWN_FIELD = re.compile(
    rb"\n(?:from|to|subject|date|received|message-id|mime-version|content-[a-z-]{1,30}):", re.IGNORECASE
)
_ADDRESS_HEADERS = frozenset({"from", "sender", "reply-to", "to", "cc", "bcc"})
_ESSENTIAL_HEADERS = _ADDRESS_HEADERS | {
    "subject",
    "date",
    "message-id",
    "in-reply-to",
    "references",
    "content-type",
    "list-id",
    "list-unsubscribe",
}
_ENCODED_WORD = re.compile(r"=\?([^?\s]{1,40})\?([bq])\?([^?]*)\?=", re.IGNORECASE)
_ENCODED_RUN = re.compile(rf"{_ENCODED_WORD.pattern}(?:\s*{_ENCODED_WORD.pattern})*", re.IGNORECASE)
_ADDRESS_SYNTAX = re.compile(r'[,<>@;:()"\\\[\]]')
_PARAMETER = re.compile(
    r"""[;\s]([\w-]{1,40})(?:\*(\d{1,3}))?(\*?)\s*=\s*(?:"((?:[^"\\]|\\.)*+)"?|([^;]{0,500}))""", re.ASCII
)
_MOST_PARAMETERS = 30
_NEXT_PARAMETER = re.compile(r"\s[\w-]{1,40}=")
_PERCENT_ESCAPE = re.compile(rb"%([0-9a-fA-F]{2})")
_VERDICT = r"(?:(?:possible|probable|probably|suspected|likely) )?(?:spam|junk)(?:verdacht)?"
_SCORE = r"(?:[ :=(]{0,3}(?:score|low|medium|high)?[ :=]{0,2}[-\d./%)]{0,12})"
_SPAM_TAG = re.compile(
    rf"(?:(?:\*{{2,9}} ?{_VERDICT}{_SCORE} ?\*{{2,9}}(?:\(?[\d.]{{1,6}}\))?"
    rf"|[\[{{(] ?\*{{0,5}}{_VERDICT}\??{_SCORE}\*{{0,5}} ?[\]}})]:?|(?-i:SPAM):)\s*)+",
    re.IGNORECASE,
)


def find_body(data: bytes, start: int, end: int) -> tuple[int, int]:
    """Where the headers that begin at `start` end, and where the body begins."""
    if not _FIELD.match(data, start, end):
        return start, start + data.startswith(b"\n", start, end)
    stray = _STRAY_LINE.search(data, start, min(end, start + limits.HEADER_BYTES + 200))
    stop = stray.start() if stray else end
    if stray and not data.startswith(b"\n\n", stop, end):
        # Either a header was wrapped without its indent, or the body follows with no blank line.
        blank = _BLANK_LINE.search(data, stop, end)
        block_end = blank.start() if blank else end
        spaced_name = blank and _FIELD.match(data, stop + 1, end)  # "Subject : Hello" is obsolete, but valid
        if spaced_name or _KNOWN_FIELD.search(data, stop, min(block_end, stop + limits.HEADER_CHARACTERS)):
            stop = block_end
    if stop - start > limits.HEADER_BYTES:
        raise UnreadableMessage(f"This message has more than {limits.HEADER_BYTES >> 20} MB of headers.")
    return stop, min(end, stop + 1 + data.startswith(b"\n\n", stop, end))


def parse_headers(block: bytes, charset: str = "") -> Headers:
    """Lower-case names and unfolded values. Encoded words are left, since they may hide syntax."""
    block = _FOLD.sub(b" ", block.replace(b"\t", b" "))
    if block.isascii() and b"\x1b" not in block:
        lines = block.decode("ascii").split("\n")
    else:
        lines = [decode_text(line, _header_charset(line, charset)) for line in block.split(b"\n")]
    return [
        (name.rstrip().lower(), value.strip())
        for line in lines
        for name, colon, value in (line.partition(":"),)
        if colon
    ]


def _header_charset(line: bytes, charset: str) -> str:
    if b"\x1b$B" in line:
        return "iso-2022-jp"
    return "" if line.isascii() or charset.lower().startswith("utf") else charset


def decode_headers(headers: Headers) -> Headers:
    return [
        (name, decode_words(value, name in _ADDRESS_HEADERS) if "=?" in value else value)
        for name, value in headers
    ]


def decode_words(value: str, addresses: bool = False) -> str:
    """Undoes RFC 2047. Among addresses a decoded name is quoted, so that it cannot pose as an address."""
    quote = addresses and "@" in _ENCODED_RUN.sub("", value)

    def decode_run(run: re.Match[str]) -> str:
        # Mailers cut a character in two between words, so neighbours in one charset are decoded together.
        words = groupby(_ENCODED_WORD.findall(run[0]), key=lambda word: word[0].partition("*")[0].lower())
        text = "".join(
            decode_text(b"".join(_word_bytes(kind, data) for _, kind, data in same), charset)
            for charset, same in words
        )
        text = without_unseen(text).replace("\r", " ").replace("\n", " ")
        if quote and _ADDRESS_SYNTAX.search(text):
            text = text.replace("\\", "\\\\").replace('"', '\\"')
            before = value[max(0, run.start() - 200) : run.start()]
            return text if before.count('"') % 2 else f'"{text}"'
        return text

    return _ENCODED_RUN.sub(decode_run, value).strip()


def _word_bytes(kind: str, text: str) -> bytes:
    data = text.encode(errors="replace")
    return decode_base64(data.replace(b" ", b"")) if kind in "bB" else binascii.a2b_qp(data, header=True)


def parameter(value: str, wanted: str) -> str:
    """One parameter of a Content-Type or Content-Disposition, with RFC 2231's pieces joined."""
    pieces: dict[int, tuple[bool, str]] = {}
    plain = ""
    position = 0
    value = value[: limits.LONG_HEADER_CHARACTERS]
    for _ in range(_MOST_PARAMETERS):
        if not (found := _PARAMETER.search(value, position)):
            break
        name, number, escaped, quoted, text = found.groups()
        position = found.end()
        if quoted is not None:
            text = quoted.replace('\\"', '"').replace("\\\\", "\\")
        elif following := _NEXT_PARAMETER.search(text):  # the semicolon was left out
            position = found.start(5) + following.start()
            text = text[: following.start()]
        if name.lower() == wanted:
            if number or escaped:
                pieces[int(number or 0)] = (bool(escaped), text)
            else:
                plain = plain or text.strip()
    return _join_pieces([pieces[number] for number in sorted(pieces)]) if pieces else plain


def _join_pieces(pieces: list[tuple[bool, str]]) -> str:
    charset = ""
    if pieces[0][0] and pieces[0][1].count("'") >= 2:
        charset, _, text = pieces[0][1].split("'", 2)
        pieces[0] = (True, text)
    data = b""
    for escaped, text in pieces:
        piece = text.encode(errors="replace")
        data += _PERCENT_ESCAPE.sub(lambda found: binascii.a2b_hex(found[1]), piece) if escaped else piece
    return decode_text(data, charset).strip()


def plain_subject(value: str) -> str:
    """The subject as its sender wrote it: without the tag that a provider's spam filter puts in front."""
    subject = value[: 2 * limits.SUBJECT_CHARACTERS]
    if not (subject.isascii() and subject.isprintable()):
        subject = without_unseen(subject).strip()
    if tag := _SPAM_TAG.match(subject):
        subject = subject[tag.end() :]
    return subject[: limits.SUBJECT_CHARACTERS]


def shorten(headers: Headers) -> Headers:
    """Fits headers into their limit. No amount of padding pushes out the sender or the subject."""
    kept = []
    room = limits.HEADER_CHARACTERS
    missing = set(_ESSENTIAL_HEADERS)
    for name, value in headers:
        if room > 0 or name in missing:
            kept.append((name[: limits.NAME_CHARACTERS], value[: limits.LONG_HEADER_CHARACTERS]))
            room -= len(name) + len(kept[-1][1]) + 3
            missing.discard(name)
    return kept
