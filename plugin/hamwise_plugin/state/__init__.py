"""What Hamwise knows of each account: its folders, its messages, its correspondents and the journal."""
