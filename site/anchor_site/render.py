"""The templates, which escape everything that they are given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from anchor.core.record import Row
from anchor_site import commands, facets, names, traps
from anchor_site.cards import KINDS, step_notes
from anchor_site.charts import level_panels
from anchor_site.folder import ASSETS
from anchor_site.stats import percent


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("anchor_site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals.update(names=names, facets=facets, KINDS=KINDS, ASSETS=ASSETS)
    environment.filters.update(
        percent=percent,
        step_notes=step_notes,
        rerun=commands.rerun,
        trap=traps.explanation,
        counted=lambda value, one, many="": f"{value:,} {one if value == 1 else many or one + 's'}",
        number=lambda value: f"{value:,}",
        of_width=lambda share: f"{share:.2%}",
    )
    return environment


def render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


def macro(template: str, name: str) -> Callable[..., Markup]:
    """Give a macro to call directly, which is much quicker than rendering a template for each of many items."""
    found: Callable[..., Markup] = getattr(_environment().get_template(template).module, name)
    return found


def static(name: str) -> str:
    return (files("anchor_site") / "static" / name).read_text(encoding="utf-8")


def level_chart(rows: Sequence[Row]) -> str:
    """Draw success by level as an SVG file that needs nothing else."""
    return render("levels.svg", panels=level_panels(rows), style=static("charts.css"))
