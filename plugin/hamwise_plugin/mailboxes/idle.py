"""One round of IMAP's IDLE (RFC 2177)."""

import select
import time
from collections.abc import Callable

from imapclient import IMAPClient

_GLANCE_SECONDS = 0.1  # how soon an interruption is noticed


def idle(client: IMAPClient, seconds: float, interrupted: Callable[[], bool]) -> int:
    """Wait until the server speaks, the time is up or `interrupted` says so.

    Returns the number of messages that the server announced, or 0.

    IMAPClient's own methods raise on a line that precedes the acknowledgement, and spin on a closed
    connection. Here anything that can be read ends the round, and ending it raises if the link is dead.
    """
    imap = client._imap
    imap.untagged_responses.clear()
    tag = imap._command("IDLE")
    while imap._get_response() is not None and not imap.tagged_commands[tag]:
        pass
    if not imap.tagged_commands[tag]:  # or it was refused, and the caller's rounds become polling
        began = time.time()  # the wall clock, which runs on while a laptop sleeps
        while not imap.untagged_responses and abs(time.time() - began) < seconds and not interrupted():
            if select.select([client.socket()], [], [], _GLANCE_SECONDS)[0]:
                break
        imap.send(b"DONE\r\n")
    imap._get_tagged_response(tag)
    return max(map(int, imap.untagged_responses.get("EXISTS", ())), default=0)
