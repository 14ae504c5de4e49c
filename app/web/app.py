"""Puts the application together."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline

from whysquared.errors import InputError
from whysquared.settings import Settings
from whysquared.web import api, assets, pages


def create_app(settings: Settings | None = None) -> FastAPI:
    app = FastAPIOffline(title="Why Squared", redoc_url=None)
    app.state.settings = settings or Settings()
    for router in api.ROUTERS:
        app.include_router(router, prefix=api.PREFIX)
    app.include_router(pages.router)
    app.include_router(assets.router)

    @app.exception_handler(InputError)
    async def refuse(_: Request, error: InputError) -> JSONResponse:
        detail = {"loc": ["body", *error.field.split(".")], "msg": str(error), "type": "value_error"}
        return JSONResponse({"detail": [detail]}, 422)

    @app.get("/healthz", include_in_schema=False)
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return app
