"""The one doorway to stored mail, with an adapter for IMAP and one for Maildir."""
