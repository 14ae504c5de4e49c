"""The validated, versioned description of what is on screen: the request, the link and the file."""

from whysquared.scene.data import BuiltIn, Column, Edits, Simulated, Table, Variables
from whysquared.scene.model import ModelSpec, NoiseSpec
from whysquared.scene.points import Points, points_of
from whysquared.scene.scene import Changes, Scene

__all__ = [
    "BuiltIn",
    "Changes",
    "Column",
    "Edits",
    "ModelSpec",
    "NoiseSpec",
    "Points",
    "Scene",
    "Simulated",
    "Table",
    "Variables",
    "points_of",
]
