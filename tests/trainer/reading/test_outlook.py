import struct

import pytest

from hamwise_trainer import UnreadableMessage
from hamwise_trainer.reading import Attachment, Link, read_message
from hamwise_trainer.reading.sources import Source

END, FREE, TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def compound_file(tree):
    """A small MS-CFB file: a dict is a storage and bytes are a stream, which must be under 4 KB."""
    entries, small, small_table = [], bytearray(), []

    def add(name, value):
        entry = {"name": name, "kind": 1, "next": FREE, "child": FREE, "start": 0, "size": 0}
        entries.append(entry)
        if isinstance(value, dict):
            previous, link = entry, "child"
            for key in sorted(value, key=lambda key: (len(key), key.upper())):
                previous[link] = len(entries)
                previous, link = add(key, value[key]), "next"
        else:
            first, count = len(small_table), -(-len(value) // 64)
            entry.update(kind=2, start=first, size=len(value))
            small_table.extend([*range(first + 1, first + count), END])
            small.extend(value.ljust(count * 64, b"\0"))
        return entry

    def numbers(values, count):
        return struct.pack(f"<{len(values)}I", *values).ljust(4 * count, b"\xff")

    add("Root Entry", tree).update(kind=5, start=2, size=len(small))
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1),
            *(FREE, e["next"], e["child"], e["start"], e["size"]),
        )
        for e in entries
    )
    table, sectors = [TABLE], b""
    for data in (numbers(small_table, 128), bytes(small), directory):
        first, count = len(table), -(-len(data) // 512)
        table += [*range(first + 1, first + count), END]
        sectors += data.ljust(count * 512, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x9I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, first, 0, 4096, 1, 1, END, 0
    )
    return header + numbers([0], 109) + numbers(table, 128) + sectors


def text(number, value):
    return {f"__substg1.0_{number}001F": value.encode("utf-16-le")}


def outlook_file(streams, code_page=65001):
    properties = bytes(32) + struct.pack("<HHII4x", 3, 0x3FDE, 6, code_page)
    return compound_file({"__properties_version1.0": properties, **text("001A", "IPM.Note"), **streams})


def read(data):
    return read_message(Source("mail.msg", data=data).read())


RECEIVED = outlook_file(
    {
        **text(
            "007D",
            "Microsoft Mail Internet Headers Version 2.0\r\nFrom: ann@example.org\r\nSubject: Invoice\r\n"
            'Content-Type: multipart/mixed;\r\n\tboundary="gone"\r\nReply-To: bo@example.net\r\n\r\n',
        ),
        **text("1000", "Plain"),
        "__substg1.0_10130102": '<a href="http://example.org">Счёт</a>'.encode("cp1251"),
        "__attach_version1.0_#00000000": text("3707", "Счёт.pdf") | text("370E", "application/pdf"),
    },
    code_page=1251,
)


def test_mail_from_the_internet():
    message = read(RECEIVED)
    assert (message.subject, message.body, message.header("reply-to")) == (
        "Invoice",
        "Счёт",
        "bo@example.net",
    )
    assert message.links == (Link("http://example.org", "Счёт"),)
    assert message.attachments == (Attachment("Счёт.pdf", "application/pdf"),)
    assert read(RECEIVED).fingerprint == message.fingerprint


def test_mail_with_no_internet_headers():
    streams = text("0037", "Grüße") | text("0C1A", "Zoë") | text("5D01", "zoe@example.org")
    message = read(outlook_file(streams | {"__substg1.0_1000001E": "Très bien\0".encode("cp1252")}, 1252))
    assert (message.text, message.header("from")) == ("Grüße\n\nTrès bien", '"Zoë" <zoe@example.org>')


def test_damaged_files_and_other_documents():
    with pytest.raises(UnreadableMessage, match="damaged"):
        read(RECEIVED[:700])
    with pytest.raises(UnreadableMessage, match="Office document"):
        read(compound_file({"WordDocument": b"text"}))
