"""The lists of mail: Inbox, Unsure and the views of Junk."""
