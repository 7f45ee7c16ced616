import pytest
from hypothesis import given
from hypothesis import strategies as st

from hamwise_plugin.clients.header import stamp
from hamwise_trainer.verdict import Verdict

SPAM = Verdict("spam", 5.8)
OURS = b"X-Hamwise: spam; probability=0.997"
ENVELOPE = b"From ann@example.org Sat Jan  2 10:00:00 2027"


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"Subject: a||body|", b"%s|Subject: a||body|"),
        (ENVELOPE + b"|Subject: a||body", ENVELOPE + b"|%s|Subject: a||body"),
        (b"From : ann@example.org||body", b"%s|From : ann@example.org||body"),
        (b"Subject: no body|", b"%s|Subject: no body|"),
        (b"|X-Hamwise: only a body|", b"%s||X-Hamwise: only a body|"),
        (b"\xef\xbb\xbfSubject: a||", b"\xef\xbb\xbf%s|Subject: a||"),
        (b" indented|Subject: a||", b" indented|%s|Subject: a||"),
        (b"Subject: \xff\x00||\x00\xfe", b"%s|Subject: \xff\x00||\x00\xfe"),
        (b"X-Hamwise: ham|Subject: a||", b"%s|Subject: a||"),
        (b"To: b|x-HAMWISE\t: ham;| probability=0|\tmore|Cc: c|X-Hamwise:||x", b"%s|To: b|Cc: c||x"),
        (b"To: b|X-Hamwise: ham", b"%s|To: b|"),
        (
            b"X-Hamwise-Note: a| X-Hamwise: b||X-Hamwise: c|",
            b"%s|X-Hamwise-Note: a| X-Hamwise: b||X-Hamwise: c|",
        ),
    ],
)
def test_one_line_is_added_and_forged_ones_go(before, after, end):
    assert stamp(before.replace(b"|", end), SPAM) == after.replace(b"|", end) % OURS


def test_the_line_end_is_the_headers_not_the_envelopes():
    assert stamp(ENVELOPE + b"\nTo: b\r\n\r\n", SPAM) == ENVELOPE + b"\n" + OURS + b"\r\nTo: b\r\n\r\n"


PIECES = st.sampled_from([b"\n", b"\r\n", b"\r", b" ", b"\t", b"From ", b"To: b", b":", b"\x00", b"\xff"])


@given(st.lists(PIECES).map(b"".join))
def test_every_other_byte_is_kept(raw):
    stamped = stamp(raw, SPAM)
    assert raw in [stamped.replace(OURS + end, b"", 1) for end in (b"\r\n", b"\n", b"\r")]


@given(st.lists(st.sampled_from([b"To: b\n", b" more\n", b"X-Hamwise: ham\n", b"\n"])).map(b"".join))
def test_filtering_twice_changes_nothing_more(rest):
    once = stamp(b"Subject: a\n" + rest, SPAM)
    assert stamp(once, SPAM) == once
    assert (once + b"\n").partition(b"\n\n")[0].count(b"X-Hamwise") == 1
