"""Puts the application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import metadata

from fastapi import FastAPI

from whysquared.classroom import page as class_page
from whysquared.classroom import routes as class_routes
from whysquared.explorer import page as explorer_page
from whysquared.homework import page as homework_page
from whysquared.homework import routes as homework_routes
from whysquared.lab import page as lab_page
from whysquared.lab.exports import routes as lab_routes
from whysquared.lectures import page as lecture_page
from whysquared.lectures import routes as lecture_routes
from whysquared.lessons import pages as lesson_pages
from whysquared.lessons import routes as lesson_routes
from whysquared.libraries import page as libraries_page
from whysquared.settings import Settings
from whysquared.web.api import checks, experiments, figures, fits, losses, networks, scenes, tables, texts
from whysquared.web.computing.kept_tables import KeptTables
from whysquared.web.computing.pools import Pools
from whysquared.web.errors import handle_errors
from whysquared.web.figures import VIEWS
from whysquared.web.middleware.admission import Admission
from whysquared.web.middleware.delivery import Delivery
from whysquared.web.middleware.prefix import Prefix
from whysquared.web.middleware.shortcut import Shortcut
from whysquared.web.pages import assets, reference

_ENGINE = scenes, figures, texts, fits, checks, losses, experiments, networks, tables
_FEATURES = lab_routes, lesson_routes, homework_routes, lecture_routes, class_routes
_STUDENT_PAGES = explorer_page, lesson_pages, libraries_page, lab_page
_TEACHER_PAGES = homework_page, lecture_page, class_page


@asynccontextmanager
async def _stopping_pools(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.pools.stop()


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    project = metadata("whysquared")
    app = FastAPI(
        title="Why Squared",
        summary=project["Summary"],
        description=reference.DESCRIPTION,
        version=project["Version"],
        servers=[{"url": settings.root_path}] if settings.root_path else None,
        lifespan=_stopping_pools,
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings, app.state.pools, app.state.tables = settings, Pools(), KeptTables()
    for topic in (*_ENGINE, *_FEATURES):
        app.include_router(topic.router, prefix="/api/v1", responses=reference.REFUSALS)
    for pages in (assets, reference, *_STUDENT_PAGES, *_TEACHER_PAGES):
        app.include_router(pages.router)

    @app.get("/healthz", include_in_schema=False)
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    handle_errors(app)
    # These wrap FastAPI's whole stack, so that its answer to a fault gets the same headers as any other.
    routes = Shortcut(app.build_middleware_stack(), scenes.PICTURES.respond, VIEWS)
    app.middleware_stack = Prefix(Delivery(Admission(routes)), settings.root_path)
    return app
