import base64
import codecs
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hamwise_trainer import UnreadableMessage
from hamwise_trainer.reading import Attachment, Link, limits, read_message, read_text
from hamwise_trainer.reading.details import Hop, defects, route


def mail(body=b"Hello", *headers):
    return b"\n".join([b"From: ann@example.org", *headers, b"", body])


def multipart(kind, *parts, boundary=b"b"):
    body = b"".join(b"--%s\n%s\n" % (boundary, part) for part in parts)
    return b'Content-Type: multipart/%s; boundary="%s"\n\n%s--%s--\n' % (kind, boundary, body, boundary)


def test_reads_what_the_standard_library_writes():
    written = EmailMessage()
    written["From"] = "Zoë Müller <zoe@example.org>"
    written["Subject"] = "Größe und Übermaß " * 8 + "出発"
    written.set_content("Grüße aus Köln", cte="quoted-printable")
    written.add_attachment(b"\0\1", "application", "pdf", filename="Счёт за январь " * 5 + ".pdf")
    message = read_message(written.as_bytes())
    assert message.header("from") == "Zoë Müller <zoe@example.org>"
    assert (message.subject, message.body) == (written["Subject"], "Grüße aus Köln")
    assert message.attachments == (Attachment("Счёт за январь " * 5 + ".pdf", "application/pdf"),)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "朱镕基的發票"),
        ("ks_c_5601-1987", "cp949", "똠방각하 안녕"),
        ("iso-2022-jp", "iso2022_jp", "こんにちは"),
        ("iso-2022-kr", "iso2022_kr", "안녕"),
        ("Shift_JIS", "cp932", "①請求書"),
        ("koi8-r", "koi8-r", "Привет"),
        ("iso-8859-1", "cp1252", "“5 €”"),
        ("us-ascii", "utf-8", "café"),
        ("utf-7", "utf-7", "café"),
        ("utf-16", "utf-16", "café"),
        ("no-such-charset", "latin-1", "café"),
        ("punycode", "utf-8", "café"),
    ],
)
def test_charsets_in_bodies_and_encoded_words(label, codec, text):
    data = base64.b64encode(text.encode(codec))
    message = read_message(
        mail(
            data,
            b"Subject: =?%s?B?%s?=" % (label.encode(), data),
            b'Content-Type: text/plain; charset="%s"' % label.encode(),
            b"Content-Transfer-Encoding: BASE64",
        )
    )
    assert (message.subject, message.body) == (text, text)


@pytest.mark.parametrize("codec", ["utf-8", "koi8-r"])
def test_raw_headers_are_utf8_or_in_the_charset_of_the_body(codec):
    raw = "Subject: Привет всем\n".encode(codec) + multipart(
        b"mixed", b"Content-Type: text/plain; charset=koi8-r\n\nx"
    )
    assert read_message(raw).subject == "Привет всем"


def test_a_character_may_be_cut_between_encoded_words():
    assert (
        read_message(mail(b"", b"Subject: =?utf-8?q?caf=C3?=\n =?UTF-8?Q?=A9_noir?= !")).subject
        == "café noir !"
    )


def test_an_encoded_name_cannot_pose_as_an_address_or_a_header():
    message = read_message(b"From: =?utf-8?q?=3Cboss=40example.org=3E=0Ax?= <thief@example.net>\n\nHi")
    assert message.header("from") == '"<boss@example.org> x" <thief@example.net>'


@pytest.mark.parametrize(
    ("encoded", "text"),
    [
        (b"SGVsbG8gdGhlcmU", "Hello there"),
        (b"SGVsbG8gdGhlc", "Hello the"),
        (b"SGVs!bG8g\ndGhl*cmU=", "Hello there"),
        (b"SGVsbG8=\nIHRoZXJl", "Hello there"),
        (b"SGVsbG8gdGhlcmU=\n\n-- \nThe list", "Hello there\n-- \nThe list"),
        (b"Never encoded at all", "Never encoded at all"),
    ],
)
def test_broken_base64(encoded, text):
    assert read_message(mail(encoded, b"Content-Transfer-Encoding: base64")).body == text


@pytest.mark.parametrize(
    "raw",
    [
        mail(b"Hello", b"Content-Type: text/plain; name*"),
        mail(b"Hello", b"Content-Type: text"),
        mail(b"Hello", b"Content-Type: multipart/mixed"),
        mail(b"--b\n\nHello", b"Content-Type: multipart/mixed; boundary=b"),
        mail(b"--b\n\nHello\n--b--", b"Content-Type: multipart/mixed; boundary=b type=x"),
        mail(
            b"--b\nContent-Type: text/html\n\n<p>Hello\n--b--", b"Content-Type: multipart/mixed; boundary=c"
        ),
        mail(b"<b>Hello</b>", b"Subject: wrapped", b"without an indent", b"Content-Type: text/html"),
        mail(b"Hel \nlo", b"Content-Type: text/plain; format=flowed; delsp=yes"),
        multipart(b"mixed", multipart(b"related", b"\nHello", boundary=b"b2")),
        multipart(b"alternative", b"\nHello", b"Content-Type: text/html\n\n<style>p {"),
        b"Subject: no blank line\nHello",
        mail("He\u200bl\xadl\x01o".encode()),
    ],
)
def test_odd_mail_is_still_read(raw):
    assert read_message(raw).body == "Hello"


def test_a_space_before_the_colon_makes_a_header_only_above_a_blank_line():
    assert read_message(mail(b"Hello", b"Subject : Plans")).text == "Plans\n\nHello"
    assert read_message(b"Subject: Plans\nLieu : Paris\nMerci").body == "Lieu : Paris\nMerci"


def test_html_is_preferred_in_either_order():
    parts = [b"\nMinutes of the meeting", b"Content-Type: text/html\n\n<p>Cheap pills"]
    assert read_message(multipart(b"alternative", *parts)).body == "Cheap pills"
    assert read_message(multipart(b"alternative", *reversed(parts))).body == "Cheap pills"


def test_markup_can_be_kept():
    assert read_message(mail(b"<p>Hi</p>", b"Content-Type: text/html"), keep_markup=True).body == "<p>Hi</p>"


def test_a_forwarded_message_gives_its_text_but_not_its_headers():
    inner = (
        b"Content-Type: message/rfc822\n\nAuthentication-Results: x; dmarc=pass\nSubject: Inner\n\nOld news"
    )
    attached = b"Content-Disposition: attachment; filename=notes.txt\n\nPrivate"
    message = read_message(multipart(b"mixed", b"\nSee below", inner, attached))
    assert message.body == "See below\n\nInner\n\nOld news"
    assert message.header("authentication-results") == ""
    assert message.attachments == (Attachment("notes.txt", "text/plain"),)


def test_bare_links():
    message = read_message(mail(b"See https://a.example/x?y=1, (www.b.example) or <http://www.c.example>."))
    assert set(message.links) == {
        Link(url, "") for url in ("https://a.example/x?y=1", "http://www.b.example", "http://www.c.example")
    }


@pytest.mark.parametrize(
    "note",
    [
        "Reminder: bring the keys\n\nThanks",
        "To: whoever finds this\nHello",
        "From here on\nNote: none",
        "Ünï",
    ],
)
def test_a_note_has_no_headers(note):
    message = read_message(read_text(note))
    assert (message.headers, message.body) == ((), note)


def test_pasted_source_keeps_its_text_whatever_charset_it_names():
    message = read_message(
        read_text("\r\n Subject: Счёт\r\nContent-Type: text/plain; charset=koi8-r\r\n\r\nОплатите счёт")
    )
    assert (message.subject, message.body) == ("Счёт", "Оплатите счёт")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_saved_by_any_editor(codec, line_end):
    text = "Subject: Café\nMessage-ID: <1@example.org>\n\nDéjà vu\nencore\n"
    mark = codecs.BOM_UTF16_BE if codec == "utf-16-be" else b""
    saved, clean = (
        read_message(mark + text.replace("\n", line_end).encode(codec)),
        read_message(text.encode()),
    )
    assert saved[1:] == clean[1:]
    assert codec == "cp1252" or saved.fingerprint == clean.fingerprint


def test_text_after_a_50_mb_attachment_is_read():
    attachment = b"Content-Type: application/zip; name=big.zip\n\n" + (b"A" * 76 + b"\n") * 700_000
    message = read_message(multipart(b"mixed", attachment, b"\nHello"))
    assert (message.body, message.attachments[0].name) == ("Hello", "big.zip")


def test_what_is_kept_is_capped_and_padding_hides_no_subject():
    body = b" ".join(b"http://example.org/%d" % number for number in range(5_000))
    message = read_message(b"X-Pad: padding\n" * 10_000 + mail(body, b"Subject: Last"))
    assert (len(message.body), len(message.links)) == (limits.BODY_CHARACTERS, limits.LINKS)
    assert sum(len(name + value) for name, value in message.headers) < limits.HEADER_CHARACTERS
    assert (message.header("subject"), message.header("from")) == ("Last", "ann@example.org")


REFUSED = {
    "nested more": b"".join(
        b"Content-Type: multipart/mixed; boundary=%dx\n\n--%dx\n" % (n, n) for n in range(5_000)
    ),
    "deep": b"Content-Type: message/rfc822\n\n" * 5_000,
    "2,000 parts": multipart(b"mixed", *[b"\nx"] * 3_000),
    "MB of headers": b"Subject: x\n" * 100_000,
    "too many tags": mail(b"<div><!--</div>-->" * 50_000, b"Content-Type: text/html"),
    "HTML": mail(b"<a " + b" ".join(b"a%d" % n for n in range(50_000)) + b">", b"Content-Type: text/html"),
    "empty": b" \r\n",
    "neither mail nor text": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refusals_give_their_reason(reason):
    with pytest.raises(UnreadableMessage, match=reason):
        read_message(REFUSED[reason])


def test_size_limit(monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 1 << 20)
    with pytest.raises(UnreadableMessage, match="larger than 1 MB"):
        read_message(mail(b"x" * (1 << 20)))


FRAGMENTS = [
    *b'\n|\n\n|\r|--b\n|--b--|=|;|"|\0|\xff\xfe|\x1b$B|+2AA-|=?utf-7?q?|=?utf-16?b?|=?hz-gb-2312?q?~{|?='.split(
        b"|"
    ),
    *b"Subject: |From: a@b |; name*=utf-7''|; name*0*=%|; charset=utf-7|; charset=utf-16|; boundary=b".split(
        b"|"
    ),
    *(b"\nContent-Type: " + kind for kind in (b"multipart/alternative", b"text/html", b"message/rfc822")),
    *(b"\nContent-Transfer-Encoding: " + kind for kind in (b"base64", b"quoted-printable")),
    *b"<pre>|<a href>|<style>|{|}|<p style='font:|color:#|rgba(1,2,3,|9em|'>|&#xD800;|<frameset>|<svg>".split(
        b"|"
    ),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=4), max_size=40))
def test_any_bytes_give_a_storable_message_or_a_refusal(fragments):
    try:
        message = read_message(b"Message-ID: 1" + b"".join(fragments))
    except UnreadableMessage:
        return
    texts = [
        message.text,
        *(text for pair in message.headers + message.links + message.attachments for text in pair),
    ]
    assert "".join(texts).encode()
    assert "\0" not in message.text


def test_route_and_defects():
    raw = (
        b"Received: from b.example by c.example with LMTP; Mon, 4 Jan 2027 11:00:05 +0100\n"
        b"Received: from a.example\n\tby b.example with ESMTP; Mon, 4 Jan 2027 10:00:00 +0000\n"
        b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHello"
    )
    assert route(read_message(raw)) == [
        Hop("a.example", "b.example", "ESMTP", "2027-01-04T10:00:00+00:00", 0),
        Hop("b.example", "c.example", "LMTP", "2027-01-04T10:00:05+00:00", 5),
    ]
    assert defects(raw) == ["CloseBoundaryNotFoundDefect"]
