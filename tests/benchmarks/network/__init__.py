"""The network: how close it comes to the truth, how fast it trains, and how a run plays in the lesson."""

import numpy as np

from tests.benchmarks.network import playing, rival_torch
from tests.stats.network.curves import CURVES, FANS, nats_from_truth

HEAD = ("what", "found", "target")
SEEDS = range(100, 106)


def rows():
    nats = [
        nats_from_truth(curve, fan, seed)
        for curve in CURVES.values()
        for fan in FANS.values()
        for seed in SEEDS
    ]
    found = (
        f"median {np.median(nats):.3f}; worst {max(nats):.3f}; {sum(each > 0.08 for each in nats)} over 0.08"
    )
    yield f"nats per point from the true density, in {len(nats)} samples of 400 points", found, "0.08"
    yield from rival_torch.rows()
    yield from playing.rows()
