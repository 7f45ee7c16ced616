"""Replies that bend the standard, or are wrong for a while, stop no filtering."""

import re

import pytest

from tests.support.stores import spam

LISTED = b'* LIST (\\HasNoChildren) "/" INBOX\r\n'
DATE = rb'INTERNALDATE "[^"]*"'
REWRITES = {
    "unescaped ampersand": (re.escape(LISTED), b'* LIST () "/" "R&D"\r\n* LIST () "/" "A&B-C"\r\n\\g<0>'),
    "raw UTF-8 name": (re.escape(LISTED), '* LIST () "/" "Entwürfe"\r\n\\g<0>'.encode()),
    "Latin-1 name": (re.escape(LISTED), '* LIST () "/" "Entwürfe"\r\n\\g<0>'.encode("latin-1")),
    "number as a name": (re.escape(LISTED), b'* LIST () "/" 2027\r\n\\g<0>'),
    "name as a literal": (re.escape(LISTED), b"* LIST () NIL {5}\r\nNotes\r\n\\g<0>"),
    "brackets in a bare name": (re.escape(LISTED), b'* LIST () "/" [Old]/Notes\r\n\\g<0>'),
    "Inbox in mixed case": (rb'"/" INBOX', b'"/" Inbox'),
    "impossible date": (DATE, b'INTERNALDATE "00-Jan-0000 00:00:00 +0000"'),
    "earliest date": (DATE, b'INTERNALDATE "01-Jan-0001 00:00:00 +0100"'),
    "no date": (DATE, b"INTERNALDATE NIL"),
    "odd keywords": (rb"FLAGS \((?=(\\Recent)?\))", b"FLAGS (2027 $Label1 Gr\xfcn "),
    "no size": (rb"RFC822.SIZE \d+", b"RFC822.SIZE 0"),
    "space after SEARCH": (rb"^(\* SEARCH.*)\r\n", rb"\1 \r\n"),
    "alert": (rb"^\* \d+ EXISTS", b"* OK [ALERT] Postfach fast \xfcberf\xfcllt\r\n\\g<0>"),
}


@pytest.mark.parametrize("oddity", REWRITES)
def test_filtering_and_undo_go_on(wired, oddity):
    house, (pattern, replacement), rewritten = wired(), REWRITES[oddity], []

    def rewrite(line):
        line, count = re.subn(pattern, replacement, line)
        rewritten.append(count)
        return line

    house.proxy.rewrite_reply = rewrite
    house.settle_in()
    (raw,) = house.deliver(spam())
    house.sync()
    assert house.where(raw) == ["junk"]
    house.engine.undo()
    house.sync()
    assert house.where(raw) == ["inbox"]
    assert any(rewritten)


def test_a_passing_refusal_makes_no_message_unreadable(wired):
    house = wired()
    house.settle_in()
    new = house.deliver(*(spam() for _ in range(8)))
    house.proxy.refuse("UID FETCH .*BODY", "NO System Error (Failure)")
    assert house.try_sync().problem
    house.proxy.reset()
    house.sync()
    assert [house.where(raw) for raw in new] == [["junk"]] * 8


def test_a_run_of_dropped_connections_makes_no_message_unreadable(wired):
    house = wired()
    house.settle_in()
    new = house.deliver(*(spam() for _ in range(8)))
    house.proxy.drop_before("UID FETCH .*BODY", times=12)
    assert any(not house.try_sync().problem for _ in range(14))
    assert [house.where(raw) for raw in new] == [["junk"]] * 8


def test_a_listing_that_is_wrongly_empty_loses_no_record(wired):
    house = wired()
    (old,) = house.deliver(spam())
    house.settle_in()
    house.proxy.rewrite_reply = lambda line: b"* SEARCH\r\n" if line.startswith(b"* SEARCH") else line
    house.try_sync()
    house.proxy.rewrite_reply = lambda line: line
    house.sync()
    assert (house.where(old), house.record(old).place) == (["inbox"], "inbox")
