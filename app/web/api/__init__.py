"""The JSON API: one router a topic."""

from whysquared.web.api import engine, lab, lessons, rooms, scenes, tables

PREFIX = "/api/v1"
ROUTERS = [scenes.router, engine.router, tables.router, lab.router, lessons.router, rooms.router]
