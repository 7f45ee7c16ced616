import pytest

from hamwise_trainer.reading import read_message

ID = b"Message-ID: <1@example.org>\n"
HEAD = b"From: Ann <ann@example.org>\nTo: bo@example.org\nDate: Mon, 4 Jan 2027 10:00:00 +0000\n"
BODY = b"Dear Bo,\nFrom today we meet upstairs.\n" + b"".join(b"Item %d\n" % n for n in range(20_000))
RAW = ID + HEAD + b"Subject: New room\n\n" + BODY


def fingerprint(raw):
    return read_message(raw).fingerprint


COPIES = {
    "64 KB fetch": lambda raw: raw.replace(b"\n", b"\r\n")[:65_536],
    "added headers": lambda raw: (
        b"X-Mozilla-Status: 0001\nReceived: by x\n" + raw.replace(b"\n\n", b"\nStatus: RO\n\n", 1)
    ),
    "mbox": lambda raw: b"From - Mon Jan  4 10:00:00 2027\n" + raw.replace(b"\nFrom ", b"\n>From ") + b"\n",
    "refolded": lambda raw: raw.replace(b"Ann <", b"Ann\n\t<"),
    "encoded subject": lambda raw: raw.replace(b"New room", b"=?utf-8?q?=5BSPAM=5D_New_room?="),
}


@pytest.mark.parametrize("raw", [RAW, RAW.removeprefix(ID)], ids=["with id", "without"])
@pytest.mark.parametrize("copy", COPIES)
def test_copies_agree(raw, copy):
    assert fingerprint(COPIES[copy](raw)) == fingerprint(raw)


def test_a_short_fetch_agrees():
    assert fingerprint(RAW[:2048]) == fingerprint(RAW)


@pytest.mark.parametrize(
    "tag",
    ["***SPAM***", "*** Spam ***", "[SPAM]", "{Spam?}", "[SPAM 7.3]", "SPAM:", "[Possible Spam] [Junk]"],
)
def test_a_providers_tag_is_no_part_of_the_message(tag):
    message = read_message(RAW.replace(b"New room", tag.encode() + b" New room"))
    assert (message.fingerprint, message.subject) == (fingerprint(RAW), "New room")


@pytest.mark.parametrize("subject", ["Spam: a history", "[spamassassin-users] Rules", "Re: [SPAM] Hello"])
def test_a_subject_about_spam_is_kept(subject):
    assert read_message(f"Subject: {subject}\n\nHi".encode()).subject == subject


@pytest.mark.parametrize("raw", [RAW, RAW.removeprefix(ID)], ids=["with id", "without"])
@pytest.mark.parametrize("part", [b"ann@", b"bo@", b"10:00", b"room", b"upstairs"])
def test_different_messages_differ(raw, part):
    assert fingerprint(raw.replace(part, part + b"1", 1)) != fingerprint(raw)


def test_with_no_message_id_a_late_difference_counts():
    raw = RAW.removeprefix(ID)
    assert fingerprint(raw.replace(b"Item 1000\n", b"Other\n")) != fingerprint(raw)
