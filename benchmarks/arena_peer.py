"""arena-rank's side of the race. It pins its own NumPy, so it runs in an environment of its own.

Takes a Parquet file of votes, a number of runs and any covariates, and prints JSON.
"""

import json
import sys

import pandas as pd
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.models.contextual_bradley_terry import ContextualBradleyTerry
from arena_rank.utils.data_utils import ContextualPairDataset, PairDataset

from benchmarks.measure import seconds

path, runs, *covariates = sys.argv[1:]
votes, found = pd.read_parquet(path), {}


def fit() -> None:
    """With no prior, and with every vote counting the same."""
    if covariates:
        pairs = ContextualPairDataset.from_pandas(
            votes, covariates, reweighted=False, normalize_features=False
        )
        model = ContextualBradleyTerry(len(pairs.competitors), len(covariates), reg=0.0)
    else:
        pairs = PairDataset.from_pandas(votes)
        model = BradleyTerry(len(pairs.competitors))
    rated = model.compute_ratings_and_cis(pairs)
    found["player"], found["rating"] = list(pairs.competitors), rated["ratings"].tolist()
    found["margin"] = (rated["rating_upper"] - rated["ratings"]).tolist()
    found["effects"] = (model.params["coeffs"] * model.alpha).tolist() if covariates else []


print(json.dumps({"seconds": seconds(fit, int(runs))} | found))
