import gzip
import io
import sys
import tracemalloc

import pytest

from hamwise_trainer import HamwiseError, UnreadableMessage
from hamwise_trainer.reading import read_message
from hamwise_trainer.reading.sources import find_messages

ENVELOPES = [
    b"From ann@example.org Mon Jan  4 10:00:00 2027\n",
    b"From - Mon Jan 04 10:00:00 2027\n",
    b"From \n",
    b"From 1790000000000000000@xxx Mon Jan 04 10:00:00 +0000 2027\n",
]


def letter(subject, body=b"Hello\n"):
    return b"Subject: %s\n\n%s" % (str(subject).encode(), body)


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def subjects(path):
    return [read_message(source.read()).subject for source in find_messages(path)]


@pytest.fixture(params=["file", "pipe"])
def offer(request, tmp_path, monkeypatch):
    def give(data):
        if request.param == "file":
            return write(tmp_path / "Inbox", data)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return "-"

    return give


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("envelope", ENVELOPES)
def test_mbox(offer, envelope, line_end):
    body = b">From me\n>>From you\n\nFrom now on\nNote: not quoted\n"
    path = offer((envelope + letter(1, body) + b"\n" + envelope + letter(2)).replace(b"\n", line_end))
    first, second = find_messages(path)
    assert (first.name, second.name) == (f"{path}:1", f"{path}:2")
    assert read_message(first.read()).body == "From me\n>From you\n\nFrom now on\nNote: not quoted"
    assert read_message(second.read()).fingerprint == read_message(letter(2)).fingerprint


def test_what_thunderbird_deleted_is_passed_over(offer):
    statuses = [b"0009", b"0001", b"0008", b"0000", b"100c"]
    data = b"".join(ENVELOPES[1] + b"X-Mozilla-Status: %s\n" % s + letter(n) for n, s in enumerate(statuses))
    assert subjects(offer(data)) == ["1", "3"]


@pytest.mark.parametrize("shift", [-60, -30, -2, -1, 0, 1, 4095, 4096])
def test_an_envelope_at_the_edge_of_a_chunk(offer, shift):
    first = (ENVELOPES[0] + letter(1)).ljust((1 << 20) + shift, b"x") + b"\n"
    assert subjects(offer(first + ENVELOPES[0] + letter(2))) == ["1", "2"]


def test_a_large_mbox_is_streamed(offer):
    path = offer((ENVELOPES[0] + letter(1, b"word\n" * 8_000)) * 1_000)
    tracemalloc.start()
    sizes = [len(source.read()) for source in find_messages(path)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sizes == [40_012] * 1_000
    assert peak < 10 << 20


def test_one_message_keeps_its_plain_name(offer):
    for data in (letter(1), ENVELOPES[0] + letter(1)):
        path = offer(data)
        assert [source.name for source in find_messages(path)] == [str(path)]


def test_folders_at_any_depth(tmp_path):
    for name in ("a/b/1.EML", "m/.Junk/cur/2:2,S", "m/cur/3", "m/new/4", "note.txt"):
        write(tmp_path / name, letter(name))
    for name in ("m/tmp/5", "m/dovecot-uidlist", "t/Inbox.msf", "t/popstate.dat", ".git/HEAD", "a/._1.eml"):
        write(tmp_path / name, b"not mail")
    write(tmp_path / "t/Trash", b"")
    write(tmp_path / "t/Inbox.sbd/Work", ENVELOPES[1] + letter("work"))
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert subjects(tmp_path) == ["a/b/1.EML", "m/.Junk/cur/2:2,S", "m/cur/3", "m/new/4", "note.txt", "work"]


def test_an_eml_file_is_one_message_even_if_it_quotes_an_mbox(tmp_path):
    assert subjects(write(tmp_path / "patch.eml", ENVELOPES[0] + letter(1, ENVELOPES[0] + letter(2)))) == [
        "1"
    ]


def test_an_mbox_in_utf16_is_not_taken_for_one_message(offer):
    with pytest.raises(UnreadableMessage, match="UTF-16"):
        subjects(offer(((ENVELOPES[0] + letter(1)) * 2).decode().encode("utf-16")))


def test_emlx(tmp_path):
    raw = letter(1)
    (source,) = find_messages(write(tmp_path / "1.partial.emlx", b"%-10d\n%s<plist/>" % (len(raw), raw)))
    assert source.read() == raw


def test_a_missing_path_is_an_error_at_once(tmp_path):
    with pytest.raises(HamwiseError, match="no file or folder named"):
        find_messages(tmp_path / "absent")


def test_a_file_that_has_gone_is_one_unreadable_message(tmp_path):
    (source,) = find_messages(write(tmp_path / "1.eml", letter(1)))
    (tmp_path / "1.eml").unlink()
    with pytest.raises(UnreadableMessage, match="cannot be read"):
        source.read()


@pytest.mark.parametrize(
    ("data", "advice"), [(gzip.compress(letter(1), mtime=0), "Unpack"), (b"!BDN\0", "Export")]
)
def test_archives_say_what_to_do(offer, data, advice):
    with pytest.raises(UnreadableMessage, match=advice):
        subjects(offer(data))


def test_a_message_of_an_mbox_is_found_again_by_its_name(tmp_path):
    path = tmp_path / "Inbox"
    path.write_bytes(b"".join(b"From - Mon Jan  4 09:00:00 2027\nSubject: %d\n\n" % n for n in range(3)))
    for source in find_messages(path):
        assert list(find_messages(source.name)) == [source]
    with pytest.raises(HamwiseError, match="fewer than 4 messages"):
        find_messages(f"{path}:4")
