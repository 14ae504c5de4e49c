"""The statistics engine's endpoints."""

from fastapi import APIRouter

from whysquared.web.api import experiments, fits, losses

router = APIRouter()
for topic in (fits, losses, experiments):
    router.include_router(topic.router)
