"""The adapter to ziamath: LaTeX in, positioned outlines out, at a bounded cost.

Importing this module loads ziamath and its font, so it is imported on first use.
"""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath
from ziafont import gpos, gsub
from ziafont.config import config as font_config
from ziamath.drawable import Drawable, Glyph
from ziamath.escapes import unescape
from ziamath.mathtable import MathAssembly
from ziamath.nodes import mnode
from ziamath.nodes.mnode import Mnode
from ziamath.nodes.mrow import Mrow
from ziamath.tex import tex2mml
from ziamath.zmath import Math, denamespace

from bngui.text.node_labels import MAX_LATEX_DEPTH

type PositionedOutline = tuple[QPainterPath, float, float]

_MAX_STRETCH = 60_000  # font units, of which an em has 1,000
_MACRO_DEFINITION = re.compile(
    r"\\(?:def|newcommand|newenvironment|DeclareMathOperator)(?![A-Za-z])"
)
_LOCK = threading.Lock()  # ziamath reads its font through one shared file position
_NULL_LOGGER = logging.Logger(__name__, logging.CRITICAL)  # outside the logger hierarchy
_original_measure_row = Mrow._get_height_nostretch
_original_assemble = MathAssembly.assemble


def typeset_latex(latex: str, font_size: int) -> tuple[PositionedOutline, ...] | None:
    """Return the glyphs and rules of `latex`, or None if it is invalid or exceeds a limit."""
    if _MACRO_DEFINITION.search(latex):  # expansion can take exponential time
        return None
    with _LOCK, _patch_ziamath():
        try:
            mathml = denamespace(fromstring(unescape(tex2mml(latex, inline=True))))
            has_unknown_command = re.search(r"\\[A-Za-z]", "".join(mathml.itertext()))
            if has_unknown_command or _compute_depth(mathml) - 1 > MAX_LATEX_DEPTH:
                return None
            return tuple(_iter_outlines(Math(mathml, font_size).node, 0, 0))
        except Exception:  # ziamath and latex2mathml have no base class for their errors
            return None


def _compute_depth(element: Element) -> int:
    """Count nested levels. A construct and the row that holds its argument are one level."""
    if not len(element):
        return 0
    children = list(element)
    if element.tag != "mrow":
        children = [
            part
            for child in children
            for part in (child if child.tag in ("mrow", "mtr", "mtd") else [child])
        ]
    return 1 + max(map(_compute_depth, children), default=0)


@contextmanager
def _patch_attribute(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextmanager
def _patch_ziamath() -> Iterator[None]:
    """The patches are temporary, because the host program may use ziamath too."""
    with ExitStack() as stack:
        # These modules call `logging.debug` and `logging.warning`, which configure the root logger.
        for module in (mnode, gpos, gsub):
            stack.enter_context(_patch_attribute(module, "logging", _NULL_LOGGER))
        stack.enter_context(_patch_attribute(font_config, "svg2", False))  # <path>, not <use>
        stack.enter_context(_patch_attribute(Mrow, "_get_height_nostretch", _measure_row))
        stack.enter_context(_patch_attribute(MathAssembly, "assemble", _assemble_glyph))
        yield


def _measure_row(row: Mrow, line: list[Element], **options: Any) -> tuple[float, float]:
    """Return the vertical extent that the stretchy operators in `line` must cover.

    ziamath measures a row by laying it out a second time, which doubles the cost at each level of
    nesting. Nothing stretches during a measurement, so nested rows need none of their own.
    """
    if all(child.find(".//mo") is None and child.tag != "mo" for child in line):
        return 0, 0
    with _patch_attribute(Mrow, "_get_height_nostretch", lambda *_, **__: (0, 0)):
        return _original_measure_row(row, line, **options)


def _assemble_glyph(assembly: MathAssembly, size: float, *arguments: Any, **options: Any) -> Any:
    """Building a stretched glyph takes time quadratic in `size`, which `\\hspace` can set."""
    if not size <= _MAX_STRETCH:
        raise ValueError(f"Glyph size {size} exceeds {_MAX_STRETCH} font units.")
    return _original_assemble(assembly, size, *arguments, **options)


def _iter_outlines(node: Drawable, x: float, y: float) -> Iterator[PositionedOutline]:
    if isinstance(node, Mnode) and node.nodes:
        for (x_offset, y_offset), child in zip(node.nodexy, node.nodes, strict=False):
            yield from _iter_outlines(child, x + x_offset, y + y_offset)
    elif not isinstance(node, Glyph):
        node.draw(0, 0, svg := Element("svg"))
        yield _parse_svg(svg), x, y
    elif not node.phantom:
        yield _get_glyph_outline(node.glyph, node.size), x, y


@lru_cache(maxsize=5000)
def _get_glyph_outline(glyph: Any, font_size: float) -> QPainterPath:
    svg = glyph.place(0, 0, font_size)
    return QPainterPath() if svg is None else _parse_svg(svg)


def _parse_svg(svg: Element) -> QPainterPath:
    """ziamath draws glyphs as paths, and the rules of fractions and roots as rectangles."""
    path = QPainterPath()
    draw = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "C": path.cubicTo}
    for element in svg.iter():
        for letter, numbers in re.findall(r"([MLQC])([^MLQCZ]*)", element.get("d", "")):
            draw[letter](*map(float, numbers.split()))  # type: ignore[operator]
        if element.tag == "rect" and element.get("fill") != "none":
            sides = (float(element.attrib[name]) for name in ("x", "y", "width", "height"))
            path.addRect(QRectF(*sides))
    return path
