"""A small neural network as f, trained under the loss of a noise model."""

from whysquared.stats.network.losses import NETWORK_LOSSES, LossName
from whysquared.stats.network.model import Network
from whysquared.stats.network.run import NetworkRun, TrainingPath, train_network
from whysquared.stats.network.trainer import Trainer

__all__ = ["NETWORK_LOSSES", "LossName", "Network", "NetworkRun", "Trainer", "TrainingPath", "train_network"]
