"""The lab's own settings."""

from typing import Literal

from pydantic import Field

from whysquared.charts.view import Knobs
from whysquared.scene.scene import MAX_RIVALS, Word


class LabKnobs(Knobs):
    slot: int = Field(0, ge=0, le=MAX_RIVALS)
    """The position among its rivals of the scene's own model, which is the one being edited."""
    plot: Literal["residuals", "qq", "spread", "influence", "all"] = "residuals"
    band: bool = True
    level: float = Field(0.95, ge=0.5, le=0.999)
    not_counts: bool = False
    """Whether the user has said that y is not a count, although it looks like one."""
    zoom_chart: Word = ""
    """The chart that is drawn on the axes below, if any."""
    zoom_log_y: bool = False
    """Whether the chosen model was of log y when the zoom was made."""
    zoom_x_low: float = 0
    zoom_x_high: float = 0
    zoom_y_low: float = 0
    zoom_y_high: float = 0
