"""The shared styles and colors of TikZ figures, and the preamble that they need."""

import re
from collections.abc import Iterable

from bngui.graphics.painters.groups import FRAME_OPACITY
from bngui.graphics.styles import EDGE_STYLES, NODE_BORDER_COLORS, EdgeStyle
from bngui.viewmodel.color_scheme import LIGHT_PALETTE, to_fill_color
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight

PREAMBLE = "\\usepackage{amsmath,amssymb,tikz}\n\\usetikzlibrary{arrows.meta,fit,shapes.misc}"
NO_ENTRY_BAR = r"\rule{2mm}{0.55mm}"
_POINTS_PER_SCENE_UNIT = 0.47
_USER_COLOR_PREFIX = "bnFill"  # followed by the RGB value
# Users' documents refer to these names, so they must not depend on the enum member names.
_STYLE_NAMES: dict[ArcHighlight | NodeHighlight, str] = {
    NodeHighlight.OBSERVED: "observed node",
    NodeHighlight.INTERVENED: "intervened node",
    NodeHighlight.D_CONNECTED: "reached node",
    NodeHighlight.BLOCKS: "blocks node",
    NodeHighlight.PARENT: "parent node",
    NodeHighlight.CHILD: "child node",
    NodeHighlight.CO_PARENT: "co-parent node",
    NodeHighlight.INCOMPLETE_CPD: "unfinished node",
    NodeHighlight.LATENT: "latent node",
    NodeHighlight.CHANGES_SEPARATION: "flips node",
    NodeHighlight.FADED: "faded node",
    NodeHighlight.HOVERED: "current node",
    NodeHighlight.SELECTED: "selected node",
    NodeHighlight.REJECTED: "refused node",
    ArcHighlight.INCIDENT: "incident arc",
    ArcHighlight.FADED: "faded arc",
    ArcHighlight.CUT: "cut arc",
    ArcHighlight.UNDIRECTED: "undirected arc",
    ArcHighlight.MORAL_EDGE: "married arc",
    ArcHighlight.COMPELLED: "compelled arc",
    ArcHighlight.REVERSIBLE: "reversible arc",
    ArcHighlight.MINIMAL_IMAP: "rebuilt arc",
    ArcHighlight.MISSING_DEPENDENCE: "needed arc",
    ArcHighlight.UNREVEALED_PATH: "traced arc",
    ArcHighlight.D_CONNECTING: "reach arc",
    ArcHighlight.EVIDENCE_PATH: "route arc",
    ArcHighlight.BLOCKED: "blocked arc",
    ArcHighlight.OPEN: "open arc",
    ArcHighlight.MORAL_PATH: "joined arc",
    ArcHighlight.CURRENT: "current arc",
    ArcHighlight.SELECTED: "selected arc",
    ArcHighlight.REJECTED: "refused arc",
}
_COLOR_NAMES = {
    "background": "bnPaper",
    "foreground": "bnInk",
    "border": "bnRule",
    "co_parent": "bnKin",
    "intervened_fill": "bnSet",
}


def get_style_name(highlight: ArcHighlight | NodeHighlight) -> str:
    """Return the name of the TikZ style for `highlight`."""
    return _STYLE_NAMES[highlight]


def get_color_name(palette_field: str) -> str:
    """Return the LaTeX color name for a field of `Palette`, such as `bnOpenTint`."""
    return _COLOR_NAMES.get(palette_field) or "bn" + palette_field.title().replace("_", "")


def format_fill_option(color: str, default_color: str = "") -> str:
    """Return the option that fills with `color`: a field of `Palette`, or a user's "#rrggbb"."""
    if color.startswith("#"):
        return f"fill={_USER_COLOR_PREFIX}{to_fill_color(color, LIGHT_PALETTE)[1:].upper()}"
    return "" if color == default_color else f"fill={get_color_name(color)}"


def _format_edge_style(style: EdgeStyle) -> str:
    width = style.width * _POINTS_PER_SCENE_UNIT
    options = [
        "arc" if style.has_arrowhead else "draw",
        get_color_name(style.color),
        f"line width={width:.1f}pt",
    ]
    if style.dash_pattern:
        dash_length, gap_length = (length * width for length in style.dash_pattern)
        options.append(f"dash pattern=on {dash_length:.1f}pt off {gap_length:.1f}pt")
    return ", ".join(options)


_SMALL_FONT_OPTION = r"font=\sffamily\scriptsize"
_BADGE_OPTIONS = r"draw=white, text=white, font=\sffamily\bfseries\tiny"
_STYLE_DEFINITIONS = {
    "vertex": "draw=bnInk, line width=0.75pt, text=bnInk, fill=white, align=center",
    "symbol": r"vertex, circle, minimum size=1cm, inner sep=1pt, font=\large",
    "word": r"vertex, rounded rectangle, minimum height=8mm, inner xsep=2.5mm, font=\small",
    "card": r"vertex, rounded corners=4pt, inner sep=1.8mm, font=\small",
    "parameter": "circle, fill=bnInk, minimum size=2.3mm, inner sep=0pt",
    "observed node": "fill=bnObserved",
    "intervened node": "fill=bnSet, double=bnSet, double distance=1pt",
    "latent node": "dashed",
    **{
        get_style_name(highlight): f"draw={get_color_name(border_color)}, line width=1.1pt"
        for highlight, border_color in NODE_BORDER_COLORS.items()
    },
    "reached node": "draw=bnOpen, line width=1.1pt, fill=bnOpenTint",
    "selected node": "draw=bnAccent, line width=2pt",
    "current node": "draw=bnAccent!40, line width=3pt",
    "refused node": "draw=bnError, line width=2pt",
    "flips node": "draw=bnKin, line width=2pt",
    "arc": "-{Stealth[inset=0pt, length=4pt 3, width'=0pt 0.75]}, draw=bnInk, line width=0.75pt",
    **{
        get_style_name(highlight): _format_edge_style(style)
        for highlight, style in EDGE_STYLES.items()
    },
    "plate": "draw=bnMuted, rounded corners=4pt, inner sep=3mm",
    "plate label": r"anchor=south east, text=bnMuted, font=\footnotesize, inner sep=1.2mm",
    "group": f"fill=bnAccentTint, fill opacity={FRAME_OPACITY}, rounded corners=7pt",
    "group name": rf"text=bnMuted, inner sep=0pt, align=left, {_SMALL_FONT_OPTION}\bfseries",
    "collapsed group": f"vertex, fill=bnAccentTint, rounded corners=4pt, inner sep=0pt, "
    f"{_SMALL_FONT_OPTION}",
    # At the scales below, Computer Modern is about as wide as the text on the canvas.
    "annotation": r"text=bnInk, inner sep=0pt, font=\rmfamily\fontsize{10}{14}\selectfont",
    "text box": "annotation, below right, align=left, inner sep=1.7mm, rounded corners=2pt, "
    "scale=0.78",
    "arc label": "annotation, align=left, scale=0.74",
    "table": "annotation, scale=0.68",
    "density": "draw=bnAccent, fill=bnAccentTint, thick, domain=-3:3, samples=31, smooth",
    "badge": f"circle, {_BADGE_OPTIONS}, fill=bnAccent, minimum size=3.5mm, inner sep=0pt",
    "tag": f"rounded rectangle, {_BADGE_OPTIONS}, fill=bnInk, inner sep=1.6pt",
    "note": f"draw=bnOpen, fill=bnOpenTint, text=bnInk, rounded corners=3pt, align=left, "
    f"{_SMALL_FONT_OPTION}",
    "blocking note": "note, draw=bnInk, fill=bnBlockedTint",
    "caption": f"text=bnMuted, inner sep=0pt, {_SMALL_FONT_OPTION}",
    "sample": "vertex, circle, minimum size=3mm, inner sep=0pt",
}
_COLOR_VALUES = {get_color_name(name): value for name, value in vars(LIGHT_PALETTE).items()}


def build_definitions(used_styles: Iterable[str], body: str) -> tuple[list[str], list[str]]:
    """Return the color and style definitions for `body`, including inherited styles."""
    required_styles = set(used_styles)
    for name in reversed(_STYLE_DEFINITIONS):
        if name in required_styles:
            required_styles.add(_STYLE_DEFINITIONS[name].split(",")[0])
    style_lines = [
        f"{name}/.style={{{text}}},"
        for name, text in _STYLE_DEFINITIONS.items()
        if name in required_styles
    ]
    color_names = set(re.findall(r"\bbn[A-Z]\w+", body + "".join(style_lines)))
    user_colors = {
        _USER_COLOR_PREFIX + value: f"#{value}"
        for value in re.findall(rf"\b{_USER_COLOR_PREFIX}([0-9A-F]{{6}})\b", body)
    }
    color_lines = [
        f"\\definecolor{{{name}}}{{HTML}}{{{value[1:].upper()}}}"
        for name, value in (_COLOR_VALUES | user_colors).items()
        if name in color_names
    ]
    return color_lines, style_lines
