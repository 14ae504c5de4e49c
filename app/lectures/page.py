"""The pages for teachers and their lectures."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
