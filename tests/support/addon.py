"""The add-on's side of its conversation with the host, for what needs no Thunderbird."""

from base64 import b64encode

from hamwise_plugin.mailboxes.mailbox import FETCH_BYTES


def described(raw, key, folder="inbox", touched=False):
    raw_text = b64encode(raw[:FETCH_BYTES]).decode()
    return {"raw": raw_text, "key": key, "folder": folder, "date": 0, "size": len(raw), "touched": touched}
