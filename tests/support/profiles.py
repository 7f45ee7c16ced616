"""The folder names and capabilities that providers are reported to have."""

from dataclasses import dataclass

_BASE = "IMAP4rev1 LITERAL+ SASL-IR NAMESPACE CHILDREN"


@dataclass(frozen=True)
class Profile:
    name: str
    capabilities: str = ""  # empty: all of Dovecot's
    junk: str = "Junk"  # an empty name leaves the folder out
    sent: str = "Sent"
    trash: str = "Trash"
    archive: str = "Archive"
    special_use: bool = True
    prefix: str = ""
    separator: str = "/"
    all_mail: bool = False  # the archive is Gmail's All Mail, which also holds what is in Inbox and Sent
    others: tuple[str, ...] = ()

    def folders(self):
        """Each folder but Inbox, with its special use."""
        uses = {
            self.junk: "\\Junk",
            self.sent: "\\Sent",
            self.trash: "\\Trash",
            self.archive: "\\All" if self.all_mail else "\\Archive",
        }
        named = {name: use if self.special_use else "" for name, use in uses.items() if name}
        return named | dict.fromkeys(self.others, "")


def _gmail(name, junk, sent, trash, archive):
    capabilities = f"{_BASE} ID UNSELECT IDLE MOVE UIDPLUS CONDSTORE ENABLE ESEARCH SPECIAL-USE"
    folders = (f"[Gmail]/{folder}" for folder in (junk, sent, trash, archive))
    return Profile(name, capabilities, *folders, all_mail=True)


PROFILES = {
    profile.name: profile
    for profile in [
        Profile("dovecot"),
        _gmail("gmail", "Spam", "Sent Mail", "Trash", "All Mail"),
        _gmail("gmail-russian", "Спам", "Отправленные", "Корзина", "Вся почта"),
        Profile(
            "outlook",
            f"{_BASE} ID UNSELECT IDLE MOVE UIDPLUS",
            "Junk Email",
            "Sent Items",
            "Deleted Items",
            special_use=False,
        ),
        Profile(
            "icloud",
            f"{_BASE} ID UNSELECT IDLE UIDPLUS CONDSTORE ENABLE ESEARCH",
            "Junk",
            "Sent Messages",
            "Deleted Messages",
            special_use=False,
        ),
        Profile("yahoo", f"{_BASE} ID UNSELECT IDLE MOVE UIDPLUS SPECIAL-USE", "Bulk"),
        Profile(
            "courier",
            "IMAP4rev1 NAMESPACE CHILDREN IDLE UIDPLUS",
            "INBOX.Spam",
            "INBOX.Sent",
            "INBOX.Trash",
            "INBOX.Archive",
            special_use=False,
            prefix="INBOX.",
            separator=".",
        ),
        Profile(
            "german",
            f"{_BASE} ID IDLE MOVE UIDPLUS",
            "Spamverdacht",
            "Gesendet",
            "Gelöscht",
            "Archiv",
            special_use=False,
            others=("Entwürfe",),
        ),
        Profile("bare", "IMAP4rev1", special_use=False, separator="."),  # no MOVE, UIDPLUS or IDLE
        Profile("inbox-only", junk="", sent="", trash="", archive=""),
    ]
}
