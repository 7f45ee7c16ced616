"""Files that ship with Hamwise: the starter model, icons, provider table and demo mail."""
