"""Question banks for a learning platform, and practice for students."""

from fastapi import APIRouter

router = APIRouter(tags=["homework"])
