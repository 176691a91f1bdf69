"""Trains the title ranker: `python -m segue.training.titles CORPORA OUTPUT`."""

import logging
import sys
from pathlib import Path

from segue.training.titles.ranker import train_titles

if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    train_titles(*map(Path, sys.argv[1:]))
