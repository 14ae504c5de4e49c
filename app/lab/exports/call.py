"""The call to the API that fits one model again."""

import json
import shlex

from whysquared.lab.exports.script import is_inline
from whysquared.lab.study import Fitted
from whysquared.scene import Points

REQUEST_NAME = "lab-request.json"


def request_body(fitted: Fitted) -> str:
    model = fitted.candidate.model.model_dump(exclude_defaults=True)
    return json.dumps(model | {"x": fitted.x.tolist(), "y": fitted.y.tolist()}, separators=(",", ":"))


def curl_call(fitted: Fitted, points: Points, site: str) -> str:
    body = shlex.quote(request_body(fitted)) if is_inline(points) else f"@{REQUEST_NAME}"
    address = shlex.quote(f"{site.rstrip('/')}/api/v1/fit")
    call = f"curl {address} \\\n  -H 'Content-Type: application/json' \\\n  -d {body}\n"
    if fitted.candidate.terms.log_y:
        jacobian = float(fitted.log_jacobian.sum())
        return f"# This fits log y. To score y, add {jacobian:.4f} to nll and twice that to aic.\n{call}"
    return call
