"""Trains a small network."""

from fastapi import APIRouter

router = APIRouter(tags=["Networks"])
