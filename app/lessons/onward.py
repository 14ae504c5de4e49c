"""The scenes in which a lesson hands its data on to the explorer or the lab."""

from collections.abc import Mapping

from whysquared.scene import Column, ModelSpec, Scene, Table
from whysquared.stats import Floats


def with_model(scene: Scene, model: ModelSpec, page: str = "explorer") -> Scene:
    return Scene(page=page, data=scene.data, variables=scene.variables, edits=scene.edits, model=model)


def in_explorer(scene: Scene, _: object) -> Scene:
    return with_model(scene, scene.model)


def table_of(name: str, columns: Mapping[str, Floats]) -> Table:
    return Table(name=name, columns=[Column(name=key, values=each.tolist()) for key, each in columns.items()])
