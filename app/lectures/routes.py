"""Lectures as links and files."""

from fastapi import APIRouter

router = APIRouter(tags=["lectures"])
