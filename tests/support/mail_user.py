"""One user of a throwaway Dovecot, and what they would do from a phone or webmail."""

import itertools
import os
import shlex
import time
from contextlib import suppress
from email import message_from_bytes, policy
from typing import NamedTuple

from imapclient import IMAPClient, imap_utf7

from hamwise_plugin.settings import Account

HOST = "127.0.0.1"
_MAILDIR_FLAGS = {"\\Draft": "D", "\\Flagged": "F", "\\Answered": "R", "\\Seen": "S", "\\Deleted": "T"}


class Stored(NamedTuple):
    uid: int
    flags: frozenset[str]
    raw: bytes

    @property
    def subject(self):
        return str(message_from_bytes(self.raw, policy=policy.default)["subject"])


class MailUser:
    """`junk`, `sent`, `trash` and `archive` are folder names. `imap` is a client for anything else.

    Where the profile has All Mail, these methods keep it as Gmail would. A move that Hamwise makes
    does not change it.
    """

    def __init__(self, server, address, password):
        self.server, self.address, self.profile = server, address, server.profile
        self.junk, self.sent = self.profile.junk, self.profile.sent
        self.trash, self.archive = self.profile.trash, self.profile.archive
        self._imap = None
        self._numbers = itertools.count(1)
        self.set_password(password)
        for folder in ["INBOX", *self.profile.folders()]:
            for part in ["", "cur", "new", "tmp"]:
                server.make_folder(self._path(folder) / part)

    def set_password(self, password):
        self.password = password
        file = self.server.folder / "users" / self.address
        changed = file.exists()
        file.write_text(f"{self.address}:{{PLAIN.HEX}}{password.encode().hex()}\n")
        if changed:
            time.sleep(1.5)  # Dovecot looks at a password file at most once a second

    @property
    def password_command(self):
        return f"echo {shlex.quote(self.password)}"

    def account(self, **changes):
        """The Account that signs in as this user with no keyring. `port=proxy.port` goes through a proxy."""
        values = {
            "host": HOST,
            "port": self.server.starttls_port if changes.get("starttls") else self.server.port,
            "ca_file": self.server.ca_file,
            "password_command": self.password_command,
        }
        return Account(self.address, **values | changes)

    def add_arguments(self):
        """What follows `hamwise account add`."""
        where = ["--host", HOST, "--port", str(self.server.port), "--ca-file", self.server.ca_file]
        return [self.address, *where, "--password-command", self.password_command]

    @property
    def imap(self):
        if self._imap is None:
            self._imap = IMAPClient(HOST, self.server.starttls_port, ssl=False, timeout=300)
            self._imap.plain_login(self.address, self.password)
            # Dovecot carries these out even where the profile does not advertise them.
            self._imap._cached_capabilities = (b"IMAP4REV1", b"MOVE", b"UIDPLUS", b"UNSELECT", b"IDLE")
        return self._imap

    def close(self):
        if self._imap is not None:
            with suppress(OSError, IMAPClient.Error):
                self._imap.shutdown()
            self._imap = None

    def deliver(self, raw, folder="INBOX", flags=(), when=None):
        """Add one message and return its UID. `when` is a datetime."""
        if self._also_in_all_mail(folder):
            self.imap.append(self.archive, raw, flags, when)
        reply = self.imap.append(folder, raw, flags, when)
        return int(reply.split(b"]")[0].split()[-1])

    def load(self, messages, folder="INBOX", flags=(), age_days=0.0):
        """Add many messages quickly, in order, by writing the server's own files. System flags only."""
        letters = "".join(sorted(_MAILDIR_FLAGS[flag] for flag in flags))
        received = time.time() - age_days * 86400
        folders = [folder, self.archive] if self._also_in_all_mail(folder) else [folder]
        first, *others = (self._path(one) / "cur" for one in folders)
        staged = self._path(folder) / "tmp" / "loading"
        for raw in messages:
            data = raw.replace(b"\r\n", b"\n")
            wire_size = len(data) + data.count(b"\n")
            name = f"{1_000_000_000 + next(self._numbers)}.load,S={len(data)},W={wire_size}:2,{letters}"
            staged.write_bytes(data)
            os.chown(staged, self.server.owner.pw_uid, self.server.owner.pw_gid)
            os.utime(staged, (received, received))
            for other in others:
                (other / name).hardlink_to(staged)
            staged.rename(first / name)
        for one in folders:
            self.imap.select_folder(one, readonly=True)  # makes the server index them now

    def receive(self, raw):
        """Put one message into Inbox as a mail server's delivery agent does. It has arrived on return."""
        staged = self._path("INBOX") / "tmp" / f"{1_000_000_000 + next(self._numbers)}.received"
        staged.write_bytes(raw.replace(b"\r\n", b"\n"))
        os.chown(staged, self.server.owner.pw_uid, self.server.owner.pw_gid)
        staged.rename(self._path("INBOX") / "new" / staged.name)

    def uids(self, folder="INBOX"):
        self.imap.select_folder(folder, readonly=True)
        return self.imap.search("ALL")

    def count(self, folder="INBOX"):
        return self.imap.select_folder(folder, readonly=True)[b"EXISTS"]

    def messages(self, folder="INBOX"):
        """All that a folder holds, oldest first, without marking anything read."""
        uids, found = self.uids(folder), []
        for start in range(0, len(uids), 500):
            for uid, data in sorted(
                self.imap.fetch(uids[start : start + 500], ["FLAGS", "BODY.PEEK[]"]).items()
            ):
                flags = frozenset(flag.decode() for flag in data[b"FLAGS"]) - {"\\Recent"}
                found.append(Stored(uid, flags, data[b"BODY[]"]))
        return found

    def subjects(self, folder="INBOX"):
        return [message.subject for message in self.messages(folder)]

    def find(self, text, folder="INBOX"):
        """The UIDs of the messages that contain this text."""
        return [message.uid for message in self.messages(folder) if text.encode() in message.raw]

    def move(self, uids, source, target):
        """Moving to `archive` where there is All Mail only takes the message out of its folder."""
        if self.profile.all_mail:
            self._mirror_move([uids] if isinstance(uids, int) else uids, source, target)
            if target == self.archive and self._also_in_all_mail(source):
                self.delete(uids, source)
                return
        self.imap.select_folder(source)
        self.imap.move(uids, target)

    def flag(self, uids, *flags, folder="INBOX"):
        self.imap.select_folder(folder)
        self.imap.add_flags(uids, flags)

    def unflag(self, uids, *flags, folder="INBOX"):
        self.imap.select_folder(folder)
        self.imap.remove_flags(uids, flags)

    def delete(self, uids, folder="INBOX"):
        self.flag(uids, "\\Deleted", folder=folder)
        self.imap.uid_expunge(uids)

    def renumber(self, folder="INBOX"):
        """Give the folder a new UIDVALIDITY and new UIDs, as a server that was rebuilt does."""
        status = self.imap.select_folder(folder, readonly=True)
        self.close()
        for index in self._path(folder).glob("dovecot.index*"):
            index.unlink()
        for index in self._path("INBOX").glob("dovecot.list.index*"):
            index.unlink()
        header = f"3 V{status[b'UIDVALIDITY'] + 1000} N{status[b'UIDNEXT'] + 7}\n"
        (self._path(folder) / "dovecot-uidlist").write_text(header)

    def _also_in_all_mail(self, folder):
        return self.profile.all_mail and folder not in (self.junk, self.trash, self.archive)

    def _mirror_move(self, uids, source, target):
        was, will_be = self._also_in_all_mail(source), self._also_in_all_mail(target)
        if will_be and not was:
            self.imap.select_folder(source)
            self.imap.copy(uids, self.archive)
        elif was and target in (self.junk, self.trash):
            moved = {message.raw for message in self.messages(source) if message.uid in uids}
            if copies := [message.uid for message in self.messages(self.archive) if message.raw in moved]:
                self.delete(copies, self.archive)

    def _path(self, folder):
        root = self.server.folder / "mail" / self.address
        if folder == "INBOX":
            return root
        name = folder.removeprefix(self.profile.prefix).replace(self.profile.separator, ".")
        return root / f".{imap_utf7.encode(name).decode()}"
