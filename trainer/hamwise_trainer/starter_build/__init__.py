"""Builds the starter model from a folder of corpora: `python -m hamwise_trainer.starter_build --help`."""
