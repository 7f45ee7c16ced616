"""A throwaway Maildir of sample mail, for trying Hamwise with no account."""

import os
import time
import tomllib
import uuid
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import formatdate, parseaddr
from importlib.resources import files
from pathlib import Path

from hamwise_plugin.engine import Engine
from hamwise_plugin.settings import Account, Settings

ADDRESS = "robin@postbox.example"

_OWNER = f"Robin Ashby <{ADDRESS}>"
_FOLDERS = {"inbox": "", "junk": ".Junk", "sent": ".Sent"}
_FRESH_HOURS = 13


@dataclass(frozen=True, slots=True)
class _Sample:
    folder: str
    spam: bool
    sender: str
    subject: str
    age_hours: float
    read: bool
    to: str = _OWNER
    reply_to: str = ""
    text: str = ""
    html: str = ""
    attachment: str = ""

    @property
    def fresh(self) -> bool:
        """It comes after the first pass, so the filter judges it without having learned it."""
        return (not self.read and self.age_hours < _FRESH_HOURS) or (self.spam and self.folder == "inbox")


class SampleMailbox:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._arriving: list[_Sample] = []

    @property
    def settings(self) -> Settings:
        return Settings(accounts=(Account(ADDRESS, maildir=str(self._root)),), reminded_at=int(time.time()))

    def fill(self, engine: Engine) -> None:
        """Let the filter learn from the older mail, then filter the last few hours' as it would any."""
        table = tomllib.loads(files("hamwise_resources").joinpath("demo/mail.toml").read_text("utf-8"))
        samples = [_Sample(sender=entry.pop("from"), **entry) for entry in table["message"]]
        self._arriving = [sample for sample in samples if sample.folder == "arriving"]
        present = [sample for sample in samples if sample.folder != "arriving"]
        for folder in _FOLDERS.values():
            for part in ("cur", "new", "tmp"):
                (self._root / folder / part).mkdir(parents=True)
        for fresh in (False, True):
            for sample in present:
                if sample.fresh == fresh:
                    self._deliver(sample, "inbox" if fresh and sample.spam else sample.folder)
            engine.sync()

    def deliver_next(self) -> bool:
        """Have one more message arrive. False once there are none left."""
        if self._arriving:
            self._deliver(self._arriving.pop(0), "inbox")
        return bool(self._arriving)

    def _deliver(self, sample: _Sample, folder: str) -> None:
        at, name = time.time() - sample.age_hours * 3600, uuid.uuid4().hex
        maildir = self._root / _FOLDERS[folder]
        written = maildir / "tmp" / name
        written.write_bytes(_compose(sample, at, name))
        os.utime(written, (at, at))
        separator = "!" if os.name == "nt" else ":"
        written.rename(maildir / (f"cur/{name}{separator}2,S" if sample.read else f"new/{name}"))


def _compose(sample: _Sample, at: float, name: str) -> bytes:
    mail = EmailMessage(SMTPUTF8)
    mail["From"], mail["To"], mail["Subject"] = sample.sender, sample.to, sample.subject
    mail["Date"] = formatdate(at, localtime=True)
    mail["Message-ID"] = f"<{name}@{parseaddr(sample.sender)[1].rpartition('@')[2]}>"
    if sample.reply_to:
        mail["Reply-To"] = sample.reply_to
    mail.set_content(sample.html or sample.text, subtype="html" if sample.html else "plain")
    if sample.attachment:
        mail.add_attachment(b"sample", "application", "octet-stream", filename=sample.attachment)
    return mail.as_bytes()
