"""A fit as a scene of the lab: in a link, or in a file if it is too large for one."""

from html import escape
from itertools import count
from os import PathLike
from pathlib import Path
from urllib.parse import urlsplit

from whysquared.errors import InputError
from whysquared.scene import Column, ModelSpec, NoiseSpec, Scene, Table, TextColumn, Variables
from whysquared.scene.links import MAX_FRAGMENT, to_fragment
from whysquared.scene.points import MAX_DRAWN_GROUPS
from whysquared.sizes import MB
from whysquared.stats import AnyFit
from whysquared.web.limits import BODY_BYTES

LOCAL_SITE = "http://localhost:8000"
MAX_NAME = 290
"""A scene allows 300 characters, which leaves room to number a repeated name."""
LAB_LEVELS = 0.5, 0.999


class Link(str):
    """An address, which a notebook shows as words to click in place of its thousands of characters."""

    def _repr_html_(self) -> str:
        return f'<a href="{escape(self)}" target="_blank" rel="noopener">Open this fit in the lab</a>'


def _distinct(names: list[str]) -> list[str]:
    """The lab finds a column by its name, and `np.log(df.price)` is still called "price"."""
    distinct: list[str] = []
    for name in (name[:MAX_NAME] for name in names):
        numbered = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
        distinct.append(next(each for each in numbered if each not in distinct))
    return distinct


def _check_groups(labels: tuple[str, ...]) -> None:
    if len(labels) > MAX_DRAWN_GROUPS:
        cause = f"at most {MAX_DRAWN_GROUPS} groups can be drawn, and this fit has {len(labels)}"
        raise InputError("groups", cause)
    if max(map(len, labels), default=0) > MAX_NAME:
        raise InputError("groups", f"a label of more than {MAX_NAME} characters cannot be drawn")
    trimmed = [label.strip() for label in labels]
    if trimmed != sorted(set(trimmed) - {""}):
        cause = "a chart ignores spaces around a label, which would change these groups; remove the spaces"
        raise InputError("groups", cause)


def _model(fit: AnyFit) -> ModelSpec:
    noise = fit.noise
    settings = {name: getattr(noise, name) for name in noise.parameters}
    return ModelSpec(
        noise=NoiseSpec(family=noise.family, scale=fit.scale if fit.scale_is_assumed else None, **settings),
        degree=fit.degree,
        intercept=fit.intercept,
        log_scale_degree=fit.log_scale_degree,
        prior_sd=fit.prior_sd,
    )


def scene_of(fit: AnyFit) -> Scene:
    """The rows that were fitted and the model, with every digit, so that the lab finds the same fit."""
    if not isinstance(fit, AnyFit):
        raise InputError("fit", "must be the result of whysquared.stats.fit")
    _check_groups(fit.group_labels)
    names = fit.names
    *x_names, y_name, weights_name, groups_name = _distinct([*names.x, names.y, names.weights, names.groups])
    numbers = dict(zip(x_names, fit.x.reshape(fit.n, -1).T, strict=True)) | {y_name: fit.y}
    if fit.weights is not None:
        numbers[weights_name] = fit.weights
    columns: list[Column | TextColumn] = [
        Column(name=name, values=values.tolist()) for name, values in numbers.items()
    ]
    if fit.groups is not None:
        columns.append(TextColumn(name=groups_name, kind="text", values=fit.groups.tolist()))
    variables = Variables(
        x=tuple(x_names),
        y=y_name,
        group=None if fit.groups is None else groups_name,
        weights=None if fit.weights is None else weights_name,
        weights_are="error_bars" if fit.weights is None else "weights",
    )
    low, high = LAB_LEVELS
    return Scene(
        page="lab",
        data=Table(name="Data from Python", columns=columns),
        variables=variables,
        model=_model(fit),
        knobs={"level": fit.level} if low <= fit.level <= high else {},
    )


def link(fit: AnyFit, site: str = LOCAL_SITE) -> Link:
    """The address that opens this fit's data and model in the lab of the Why Squared server at `site`.

    The data are in the link itself, and this call sends nothing. It raises InputError if they are too many.
    """
    try:
        parts = urlsplit(site)
        is_address = (
            parts.scheme in ("http", "https") and parts.netloc and not (parts.query or parts.fragment)
        )
    except ValueError:
        is_address = False
    if not is_address:
        raise InputError("site", f"must be the address of a Why Squared server, such as {LOCAL_SITE}")
    fragment = to_fragment(scene_of(fit))
    if fragment is None:
        raise InputError(
            "fit",
            f"its {fit.n:,} rows do not fit in a link, which holds {MAX_FRAGMENT:,} characters. "
            'Call whysquared.save_scene(fit, "fit.json") instead, and drop that file on the lab',
        )
    return Link(f"{parts.geturl().rstrip('/').removesuffix('/lab')}/lab#{fragment}")


def save_scene(fit: AnyFit, path: str | PathLike[str]) -> Path:
    """Writes this fit's data and model to a scene file, which opens when it is dropped on the lab."""
    file, content = Path(path), scene_of(fit).model_dump_json().encode()
    if len(content) > BODY_BYTES:
        cause = f"its data take {len(content) / MB:.1f} MB, and the lab opens at most {BODY_BYTES // MB} MB"
        raise InputError("fit", f"{cause}; round the numbers or use fewer rows")
    file.write_bytes(content)
    return file
