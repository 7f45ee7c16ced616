"""One self-contained web page that shows how the models do on a corpus, and why."""
