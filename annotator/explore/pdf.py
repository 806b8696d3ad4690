"""Turn a file that `svg.document` wrote into a PDF, so that a chart is drawn by one piece of code.

It knows only the few elements that Explore's drawings use. Import it when it is needed: matplotlib is slow to load.
"""

import io
import unicodedata
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import Any

import matplotlib
from lxml import etree
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.patches import Circle, Patch, Polygon, Rectangle
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from annotator.explore import svg

# Points for each unit of a drawing, which makes a chart 17 cm wide.
_SCALE = 0.645
_ANCHORS: dict[str, Any] = {"start": "left", "middle": "center", "end": "right"}
_HATCHES = ("", "//////", "....", "||||||")

# Publishers refuse the default, Type 3, and its text cannot always be searched.
matplotlib.rcParams["pdf.fonttype"] = 42
for _font in (files("fontpkg_noto_serif") / "files").iterdir():
    fontManager.addfont(str(_font))


def from_svg(document: str) -> bytes:
    root = etree.fromstring(document.encode())
    width, height = float(root.attrib["width"]), float(root.attrib["height"])
    figure = Figure((width * _SCALE / 72, height * _SCALE / 72))
    for artist, (x, y) in _artists(root, (0, 0)):
        placed = Affine2D().translate(x, y - height).scale(1 / width, -1 / height)
        artist.set(transform=placed + figure.transFigure, zorder=0)
        figure.add_artist(artist)
    file = io.BytesIO()
    figure.savefig(file, format="pdf", metadata={"Title": root.findtext("{*}title"), "Creator": "Abbacus"})
    return file.getvalue()


def _artists(parent: Any, origin: tuple[float, float]) -> Iterator[tuple[Artist, tuple[float, float]]]:
    """Yield what stands for each element, and the point from which it is measured."""
    for element in parent:
        name, given = etree.QName(element).localname, element.attrib
        if name == "g":
            x, y = _numbers(given.get("transform", "0 0").removeprefix("translate(").removesuffix(")"))
            yield from _artists(element, (origin[0] + x, origin[1] + y))
        elif name == "text":
            yield _text(element.text or "", given), origin
        elif name not in ("title", "desc", "defs"):
            yield _shape(name, given), origin


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split()]


def _text(written: str, given: Mapping[str, str]) -> Text:
    words = unicodedata.normalize("NFC", written)
    return Text(
        float(given["x"]),
        float(given["y"]),
        words,
        color=given["fill"],
        horizontalalignment=_ANCHORS[given.get("text-anchor", "start")],
        family=["DejaVu Sans Mono" if given.get("font-family") == svg.MONO else "Noto Serif", "DejaVu Sans"],
        style=given.get("font-style", "normal"),
        size=float(given.get("font-size", svg.FONT_SIZE)) * _SCALE,
        parse_math=False,
        # matplotlib gives an embedded combining mark the width of a letter. An effect makes it draw outlines instead.
        path_effects=[Normal()] if any(map(unicodedata.combining, words)) else [],
    )


def _shape(name: str, given: Mapping[str, str]) -> Patch:
    fill, stroke = given.get("fill", "none"), given.get("stroke", "none")
    look: dict[str, Any] = {"edgecolor": stroke, "linewidth": float(given.get("stroke-width", 1)) * _SCALE}
    if fill.startswith("url("):
        # A texture's id ends in its number.
        hatch = _HATCHES[int(fill[-2])]
        look |= {"hatch": hatch, "facecolor": "none" if hatch else stroke}
    else:
        look["facecolor"] = fill

    def read(*names: str) -> list[float]:
        return [float(given.get(name, 0)) for name in names]

    if name == "rect":
        x, y, width, height = read("x", "y", "width", "height")
        return Rectangle((x, y), width, height, **look)
    if name == "circle":
        x, y, radius = read("cx", "cy", "r")
        return Circle((x, y), radius, **look)
    ends = read("x1", "y1", "x2", "y2") if name == "line" else _numbers(given["points"])
    return Polygon(list(zip(ends[::2], ends[1::2], strict=True)), closed=False, **look)
