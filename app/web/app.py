"""Puts the application together."""

from importlib.metadata import metadata

from fastapi import FastAPI

from whysquared.settings import Settings
from whysquared.web import api, assets, class_page, lab_page, pages, reference
from whysquared.web.delivery import Delivery
from whysquared.web.dispatch import Dispatch
from whysquared.web.errors import handle_errors
from whysquared.web.prefix import Prefix


def create_app(settings: Settings | None = None) -> FastAPI:
    return guarded(create_core(settings), f"{__name__}:create_core")


def guarded(app: FastAPI, side_factory: str) -> FastAPI:
    """Wrap the whole stack, its answer to faults included. Side processes make theirs with `side_factory`."""
    inner = Dispatch(app.build_middleware_stack(), side_factory)
    app.middleware_stack = Prefix(Delivery(inner), app.state.settings.root_path)
    return app


def create_core(settings: Settings | None = None) -> FastAPI:
    """The routes alone, which is all that a side process runs."""
    settings = settings or Settings()
    project = metadata("whysquared")
    app = FastAPI(
        title="Why Squared",
        summary=project["Summary"],
        description=reference.DESCRIPTION,
        version=project["Version"],
        servers=[{"url": settings.root_path}] if settings.root_path else None,
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings = settings
    # Routes are tried in order, and drags come first.
    for router in api.ROUTERS:
        app.include_router(router, prefix=api.PREFIX, responses=reference.REFUSALS)
    for router in (assets.router, reference.router, pages.router, lab_page.router, class_page.router):
        app.include_router(router)

    @app.get("/healthz", include_in_schema=False)
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    handle_errors(app)
    return app
