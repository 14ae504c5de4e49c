"""The validated, versioned description of what is on screen: the request, the link and the file."""

from whysquared.scene.data import BuiltIn, Column, Edits, Simulated, Table, Terms, TextColumn, Variables
from whysquared.scene.model import ModelSpec, NoiseSpec
from whysquared.scene.points import Points, points_of
from whysquared.scene.scene import Changes, Rival, Scene

__all__ = [
    "BuiltIn",
    "Changes",
    "Column",
    "Edits",
    "ModelSpec",
    "NoiseSpec",
    "Points",
    "Rival",
    "Scene",
    "Simulated",
    "Table",
    "Terms",
    "TextColumn",
    "Variables",
    "points_of",
]
