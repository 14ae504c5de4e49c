"""The body of every request about a scene."""

from typing import Any

from pydantic import ConfigDict

from whysquared.scene import Scene
from whysquared.scene.data import Part

EXAMPLE_SCENE: dict[str, Any] = {"version": 1, "data": {"source": "built_in", "name": "anscombe-3"}}


class SceneRequest(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"scene": EXAMPLE_SCENE}]})
    scene: Scene
