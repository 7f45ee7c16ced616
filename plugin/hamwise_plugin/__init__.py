"""Plugs the filter into mail: accounts, mailboxes, sync and mail clients."""
