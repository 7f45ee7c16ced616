"""No message keeps back the mail that comes after it."""

import base64

from tests.support.stores import good, spam


def mail(subject, headers, body):
    return b"From: odd@example.org\r\nSubject: %s\r\n%s\r\n\r\n%s\r\n" % (subject.encode(), headers, body)


def with_attachment(name, data):
    return (
        b"--b\r\n\r\nstill readable\r\n--b\r\nContent-Type: application/pdf\r\n"
        b'Content-Disposition: attachment; filename="%s"\r\n\r\n%s\r\n--b--' % (name, data)
    )


MIXED = b"Content-Type: multipart/mixed; boundary=b"
NESTED = b"".join(
    b"--%d\r\nContent-Type: multipart/mixed; boundary=%d\r\n\r\n" % (n, n + 1) for n in range(5000)
)
# Each with text that must still be read.
READABLE = {
    "unknown charset": (
        b"Content-Type: text/plain; charset=x-unheard-of",
        b"still readable",
        "still readable",
    ),
    "gbk": (b"Content-Type: text/plain; charset=gb2312", "會議記錄".encode("gbk"), "會議記錄"),
    "korean": (b"Content-Type: text/plain; charset=ks_c_5601-1987", "회의록".encode("cp949"), "회의록"),
    "base64": (
        b"Content-Transfer-Encoding: base64",
        base64.b64encode(b"still readable") + b"!*a",
        "still readable",
    ),
    "parameter": (b"Content-Type: text/plain; name*", b"still readable", "still readable"),
    "attachment": (MIXED, with_attachment("Grüße.pdf".encode(), b"x"), "still readable"),
    "unclosed": (MIXED, b"--b\r\n\r\nstill readable", "still readable"),
    "50 MB": (MIXED, with_attachment(b"big.pdf", (b"A" * 998 + b"\r\n") * 50_000), "still readable"),
}


def listed(house):
    return {
        record.subject: record for record in house.engine.state.messages.select("sender = 'odd@example.org'")
    }


def test_odd_messages_are_read_as_far_as_they_can_be(wired):
    house = wired()
    house.settle_in()
    nested = mail("nested", b"Content-Type: multipart/mixed; boundary=0", NESTED)
    odd = [mail(name, headers, body) for name, (headers, body, _) in READABLE.items()]
    house.deliver(*odd, nested, b"", b"\0\xff" * 500, after := spam())
    house.proxy.reset()
    house.sync()
    assert house.proxy.bytes_down < 1_000_000
    assert after in house.contents(house.user.junk)
    records = listed(house)
    for name, (_, _, text) in READABLE.items():
        assert text in house.engine.message(records[name].id).body, name
    assert records["nested"].problem
    assert records["nested"].place == "inbox"


def test_a_message_that_the_server_will_not_hand_over(wired):
    house = wired()
    house.settle_in()
    before, after = spam(), spam()
    house.deliver(before, good(), after)  # UIDs 31 to 33
    house.proxy.refuse(
        r"UID FETCH (31:3[23]|32|32:33) .*BODY", "NO [CORRUPTION] Some messages could not be read"
    )
    house.proxy.before("UID MOVE", house.proxy.reset)
    assert house.try_sync().unreadable == 1
    assert [house.where(raw) for raw in (before, after)] == [["junk"], ["junk"]]


def test_a_message_on_which_the_server_hangs_up(wired):
    house = wired()
    house.settle_in()
    before, after = spam(), spam()
    house.deliver(before, good(), after)
    house.proxy.drop_before(r"UID FETCH (31:3[23]|32|32:33) .*BODY", times=100)
    house.proxy.before("UID MOVE", house.proxy.reset)
    assert any(not house.try_sync().problem for _ in range(10))
    assert [house.where(raw) for raw in (before, after)] == [["junk"], ["junk"]]


def test_a_sent_message_that_is_withheld_hides_no_other_correspondent(wired):
    house = wired()
    house.user.load([good(headers=f"Cc: {name}@work.example\n") for name in "abc"], house.user.sent)
    house.proxy.refuse(r"UID FETCH (1:3|2:3|2) .*BODY", "NO Cannot read the message", times=99)
    house.sync()
    known = [house.engine.state.people.is_correspondent(f"{name}@work.example") for name in "abc"]
    assert known == [True, False, True]
