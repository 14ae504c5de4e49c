"""The page that sets each loss beside its name in other libraries."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
