"""One module or package for each screen. `shell.destinations` lists them."""
