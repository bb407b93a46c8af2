"""Our two themes, and the named styles that drawings use, worked out from whichever theme is on."""

from rich.console import Console
from rich.theme import Theme as Styles
from textual.color import Color
from textual.theme import Theme

DARK = Theme(
    "night-watch",
    primary="#e5b567",
    secondary="#7fb4e8",
    accent="#c5a3f0",
    success="#86cf9a",
    warning="#e5b567",
    error="#f0857d",
    foreground="#d9dfe9",
    background="#11161f",
    surface="#181f2b",
    panel="#212a3a",
)
LIGHT = Theme(
    "logbook-paper",
    primary="#94590a",
    secondary="#1f5fa6",
    accent="#7042ad",
    success="#23703c",
    warning="#94590a",
    error="#b3302a",
    foreground="#292d35",
    background="#faf7f0",
    surface="#f2ede1",
    panel="#e7e0cf",
    dark=False,
)


def painter(variables: dict[str, str]) -> Console:
    """A Rich console that knows our style names, given a theme's CSS variables."""
    color = {name: Color.parse(variables[name]) for name in ("background", "foreground", "primary", "error")}

    def tint(name: str, strength: float) -> str:
        return color["background"].blend(color[name], strength, alpha=1).hex

    primary, secondary, accent, success, warning, error = (
        Color.parse(variables[name]).hex6 for name in ("primary", "secondary", "accent", "success", "warning", "error")
    )
    muted, faint = tint("foreground", 0.64), tint("foreground", 0.3)
    styles = {
        "firm": success,
        "inferred": warning,
        "discarded": error,
        "muted": muted,
        "faint": faint,
        "you": f"bold {secondary}",
        "ai": f"bold {accent}",
        "track": muted,
        "relation": secondary,
        "key": f"bold {primary}",
        "heading": f"bold {primary}",
        "cursor": primary,
        "selected": f"bold on {tint('foreground', 0.13)}",
        "highlight": f"underline on {tint('primary', 0.24)}",
        "alert": f"on {tint('error', 0.13)}",
        "markdown.code": secondary,
        "markdown.block_quote": f"italic {muted}",
        "markdown.table.header": "bold",
        **dict.fromkeys(("markdown.link", "markdown.link_url"), f"underline {secondary}"),
        **dict.fromkeys(("markdown.item.bullet", "markdown.item.number", "markdown.list"), muted),
        **dict.fromkeys(("markdown.hr", "markdown.table.border"), faint),
        **{f"markdown.h{level}": "bold" for level in range(1, 7)},
    }
    return Console(theme=Styles(styles), markup=False, emoji=False, highlight=False, legacy_windows=False)
