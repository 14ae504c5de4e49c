"""Puts the application together."""

from importlib.metadata import metadata

from fastapi import FastAPI

from whysquared.classroom import page as class_page
from whysquared.classroom import routes as class_routes
from whysquared.explorer import page as explorer_page
from whysquared.homework import page as homework_page
from whysquared.lab import page as lab_page
from whysquared.lab.exports import routes as lab_routes
from whysquared.lessons import pages as lesson_pages
from whysquared.lessons import routes as lesson_routes
from whysquared.settings import Settings
from whysquared.web.api import experiments, fits, losses, scenes, tables
from whysquared.web.errors import handle_errors
from whysquared.web.middleware.delivery import Delivery
from whysquared.web.middleware.dispatch import Dispatch
from whysquared.web.middleware.prefix import Prefix
from whysquared.web.pages import assets, reference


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
    for topic in (scenes, fits, losses, experiments, tables, lab_routes, lesson_routes, class_routes):
        app.include_router(topic.router, prefix="/api/v1", responses=reference.REFUSALS)
    for pages in (assets, reference, explorer_page, lesson_pages, homework_page, lab_page, class_page):
        app.include_router(pages.router)

    @app.get("/healthz", include_in_schema=False)
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    handle_errors(app)
    return app
