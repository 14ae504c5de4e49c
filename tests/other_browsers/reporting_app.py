"""The real application, whose pages report their script errors to the server's output.

WebKit's driver gives no access to the console, and a listener that it added would miss the earliest errors.
"""

import os

from fastapi import Request, Response
from jinja2 import ChoiceLoader, DictLoader

from whysquared.settings import Settings
from whysquared.web.app import create_app
from whysquared.web.pages.rendering import templates

MARK = "Script error: "
LISTENER = """{
  const report = (what) => navigator.sendBeacon("/script-error", String(what));
  addEventListener("error", ({ message, target }) => report(message ?? target.src ?? target.href), true);
  addEventListener("unhandledrejection", ({ reason }) => report(reason));
  addEventListener("securitypolicyviolation", ({ violatedDirective }) => report(violatedDirective));
  console.error = report;
}"""
BROKEN = 'console.error("logged"); Promise.reject(new Error("rejected")); throw new Error("thrown");'


def create_reporting_app():
    base = templates.loader.get_source(templates, "base.html")[0]
    listening = base.replace("<head>", '<head><script src="/listener.js"></script>')
    templates.loader = ChoiceLoader([DictLoader({"base.html": listening}), templates.loader])
    app = create_app(Settings(database=os.environ["WHYSQUARED_DATABASE"]))

    @app.get("/{name}.js")
    async def script(name: str):
        return Response({"listener": LISTENER, "broken": BROKEN}[name], media_type="text/javascript")

    @app.post("/script-error")
    async def script_error(request: Request):
        print(f"{MARK}{await request.body()}", flush=True)

    return app
