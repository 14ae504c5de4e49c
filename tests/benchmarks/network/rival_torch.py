"""The same run in PyTorch, on one thread. It is timed only once it is known to give the same curve."""

import os
import subprocess
import sys
import time
from importlib.util import find_spec

import numpy as np

from tests.stats.network.curves import CURVES, FANS, sample
from whysquared.stats.network import NETWORK_LOSSES, Trainer, train_network
from whysquared.stats.network.model import layers
from whysquared.stats.network.run import STEPS
from whysquared.stats.network.trainer import ADAM_EPSILON, BETAS, HALVING_STEPS
from whysquared.web.serving.processes import ONE_BLAS_THREAD

ROUNDS = 3
COMPARE = f"import {__name__} as rival; rival.compare()"


def in_torch(x, y, loss, dtype, fused):
    """Seconds for the training loop alone, and f(x) after it. Only the starting weights come from us."""
    import torch
    from torch import nn

    trainer = Trainer(x, y, loss)
    start, (hidden, output) = trainer.network(), layers(trainer.weights, trainer.units)
    model = nn.Sequential(nn.Linear(1, len(hidden)), nn.Tanh(), nn.Linear(len(hidden), len(output))).to(dtype)
    for layer, weights in ((model[0], hidden), (model[2], output)):
        layer.load_state_dict({"weight": torch.tensor(weights[:, :-1]), "bias": torch.tensor(weights[:, -1])})
    inputs = torch.tensor(start.x_scaling.standard(x), dtype=dtype)[:, None]
    targets = torch.tensor(start.y_scaling.standard(y), dtype=dtype)[:, None]
    options = {"delta": trainer.loss.noise.delta / start.y_scaling.spread} if loss == "huber" else {}
    criterion = getattr(nn, NETWORK_LOSSES[loss].torch_name)(**options)
    adam = torch.optim.Adam(model.parameters(), betas=BETAS, eps=ADAM_EPSILON, amsgrad=True, fused=fused)

    began = time.process_time()
    for step in range(STEPS):
        adam.param_groups[0]["lr"] = trainer.step_size / (1 + step / HALVING_STEPS)
        adam.zero_grad()
        outputs = model(inputs)
        if len(output) == 2:
            criterion(outputs[:, :1], targets, torch.exp(2 * outputs[:, 1:])).backward()
        else:
            criterion(outputs, targets).backward()
        adam.step()
    seconds = time.process_time() - began
    return seconds, start.y_scaling.centre + start.y_scaling.spread * model(inputs)[:, 0].detach().numpy()


def compare():
    """Our time is for the whole call. PyTorch's is the best of either precision and either form of Adam."""
    import torch

    torch.set_num_threads(1)
    x, y = sample(CURVES["wave"], FANS["growing"], seed=0)
    for loss in NETWORK_LOSSES:
        ours, theirs = [], []
        for _ in range(ROUNDS):
            began = time.process_time()
            run = train_network(x, y, loss)
            ours.append(time.process_time() - began)
            for dtype in (torch.float64, torch.float32):
                for fused in (False, True):
                    seconds, f = in_torch(x, y, loss, dtype, fused)
                    theirs.append(seconds)
                    if dtype is torch.float64:
                        np.testing.assert_allclose(f, run.predict(x), atol=1e-5)
        print(f"{loss} {min(theirs) / min(ours):.1f}× ({1000 * min(ours):.0f} ms)")


def rows():
    found = "PyTorch is not installed"
    if find_spec("torch"):
        # The number of threads must be set before numpy is imported.
        printed = subprocess.check_output(
            [sys.executable, "-c", COMPARE], env=os.environ | ONE_BLAS_THREAD, text=True
        )
        found = "; ".join(printed.splitlines())
    yield f"times as fast as PyTorch, for {STEPS:,} steps on 400 points", found, "2×"
