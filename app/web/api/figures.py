"""A scene as a Plotly figure, for slides and reports."""

from fastapi import APIRouter

router = APIRouter(tags=["scenes"])
