"""Puts the application together."""

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from whysquared.settings import Settings
from whysquared.web import api, assets, pages
from whysquared.web.errors import handle_errors


def create_app(settings: Settings | None = None) -> FastAPI:
    app = FastAPIOffline(title="Why Squared", redoc_url=None)
    app.state.settings = settings or Settings()
    for router in api.ROUTERS:
        app.include_router(router, prefix=api.PREFIX)
    app.include_router(pages.router)
    app.include_router(assets.router)

    handle_errors(app)

    @app.get("/healthz", include_in_schema=False)
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return app
