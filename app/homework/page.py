"""The teacher's page for question banks, and the student's page for practice."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
