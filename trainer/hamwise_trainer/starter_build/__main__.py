import argparse
import sys
from pathlib import Path

import numpy as np

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.model.starter import FILE
from hamwise_trainer.starter_build.fit import Trainer
from hamwise_trainer.starter_build.samples import read_corpora, read_written

parser = argparse.ArgumentParser(description="Build the starter model. Run it from the repository's root.")
parser.add_argument("corpora", type=Path, help="the folder that the corpora were unpacked into")
parser.add_argument("--written", type=Path, default=Path("resources/starter_mail"), help="model-written mail")
parser.add_argument("--output", type=Path, default=Path("resources/hamwise_resources", FILE))
arguments = parser.parse_args()
try:
    if not (written := list(read_written(arguments.written))):
        raise HamwiseError(f"{arguments.written} has no examples. Run this from the repository's root.")
    samples = [*read_corpora(arguments.corpora), *written]
    starter = Trainer(samples).fit(np.ones(len(samples), np.bool_))
    starter.save(arguments.output)
except (HamwiseError, OSError) as error:
    sys.exit(str(error))
print(
    f"Wrote {np.count_nonzero(starter.table):,} weights from {len(samples):,} messages to {arguments.output}."
)
