"""The X-Hamwise header line. This works on bytes, because a MIME library would reformat the rest."""

import re

from hamwise_trainer.verdict import Verdict


def stamp(raw: bytes, verdict: Verdict) -> bytes:
    """The message with one X-Hamwise line at the top of its header, in the place of any that it had."""
    last = b"\r" if b"\r" in raw and b"\n" not in raw else b"\n"  # the byte that ends a line
    line = rb"[^%b]*+" % last

    # These stay in front: a byte order mark, an mbox "From " line (but not the old header form "From :"),
    # and indented lines, which would read as a continuation of ours.
    front = re.match(
        rb"(?:\xef\xbb\xbf)?(?:From (?! *:)%b%b)?(?:[ \t]%b%b)*+" % (line, last, line, last), raw
    )
    start = front.end() if front else 0
    empty_line = re.compile(rb"(?<![^%b])\r?%b" % (last, last)).search(raw, start)
    end = empty_line.start() if empty_line else len(raw)

    forged = rb"(?i)(?<![^%b])X-Hamwise[ \t]*:%b(?:%b[ \t]%b)*+%b?" % (last, line, last, line, last)
    first_end = raw.find(last, start)
    line_end = b"\r\n" if first_end > 0 and raw[first_end - 1 : first_end + 1] == b"\r\n" else last
    ours = f"X-Hamwise: {verdict.label}; probability={verdict.probability:.3f}".encode() + line_end
    return b"".join((raw[:start], ours, re.sub(forged, b"", raw[start:end]), raw[end:]))
