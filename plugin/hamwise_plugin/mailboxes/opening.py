"""From an account to its Mailbox."""

import sqlite3
from pathlib import Path

from hamwise_plugin.accounts import Secrets, connect
from hamwise_plugin.mailboxes.imap import ImapMailbox
from hamwise_plugin.mailboxes.mailbox import Mailbox
from hamwise_plugin.mailboxes.maildir import MaildirMailbox
from hamwise_plugin.settings import Account
from hamwise_plugin.state.maildir_uids import MaildirUids


def open_mailbox(account: Account, secrets: Secrets, db: sqlite3.Connection) -> Mailbox:
    if account.maildir:
        return MaildirMailbox(Path(account.maildir), MaildirUids(db, account.address), account.junk_folder)
    return ImapMailbox(connect(account, secrets), account.host, account.junk_folder)
