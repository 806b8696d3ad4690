"""The report's plots. Lines differ in marker as well as in colour."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scoring.reproduction import baseline, presets, published
from scoring.reproduction.sources import ANTIK, DTR, DTR_DEV, HIPHOP, WITH_ASSONANCE
from scoring.reproduction.study import Findings
from scoring.srn.metrics import Estimate

# Okabe and Ito's colours.
_STYLES = [("#0072b2", "o"), ("#d55e00", "s"), ("#009e73", "^"), ("#cc79a7", "D"), ("#e69f00", "v"), ("#555555", "P")]


def write_all(findings: Findings, out: Path) -> None:
    with _plot(out / "learning-curve.svg", "Training and validation pairs", "Accuracy") as axes:
        _learning_curve(axes, findings)
    with _plot(out / "layers.svg", "Layers of 30 units", "Accuracy") as axes:
        _layers(axes, findings)
    with _plot(out / "noise.svg", "Pairs labelled as rhymes that are false, %", "Accuracy on DTR") as axes:
        _noise(axes, findings)
    with _plot(out / "em.svg", "Iterations of EM on ANTI-K", "Exact schemes") as axes:
        _em(axes, findings)


@contextmanager
def _plot(path: Path, across: str, up: str) -> Iterator[Axes]:
    # The salt makes the file the same each time.
    with matplotlib.rc_context({"svg.hashsalt": "abbacus", "svg.fonttype": "none"}):
        figure = Figure((8, 3.8), layout="constrained")
        axes = figure.add_subplot(xlabel=across, ylabel=up)
        axes.grid(axis="y", color="#e5e5e5")
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        figure.legend(loc="outside right upper", frameon=False, fontsize=9)
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _line(axes: Axes, style: int, label: str, places: Sequence[float], figures: Sequence[Estimate]) -> None:
    colour, marker = _STYLES[style]
    axes.plot(places, [figure.value for figure in figures], color=colour, marker=marker, label=label)
    lows, highs = [figure.low for figure in figures], [figure.high for figure in figures]
    axes.fill_between(places, lows, highs, color=colour, alpha=0.12, linewidth=0)


def _learning_curve(axes: Axes, findings: Findings) -> None:
    results = [findings.results[preset.name] for preset in presets.CURVE]
    sizes = [result.pairs for result in results]
    for style, test in enumerate(name for name in (DTR, ANTIK, HIPHOP, WITH_ASSONANCE) if name in findings.shipped):
        _line(axes, style, test, sizes, [result.scores[test].accuracy for result in results])
        axes.axhline(findings.shipped[test].accuracy.value, color=_STYLES[style][0], linestyle=":")
    axes.plot([], [], ":", color="black", label="The shipped model")
    axes.set_xscale("log")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()


def _layers(axes: Axes, findings: Findings) -> None:
    layers = [preset.layers for preset in presets.LAYERS]
    for style, test in enumerate((DTR, ANTIK, DTR_DEV)):
        _line(axes, style, test, layers, [findings.results[p.name].scores[test].accuracy for p in presets.LAYERS])
        if figure := published.ACCURACY["type11"].get(test):
            axes.plot(4, figure, "*", color=_STYLES[style][0], markersize=13, label=f"{test}, the paper")
    axes.set_xticks(layers)


def _noise(axes: Axes, findings: Findings) -> None:
    one_sided = [findings.results[p.name].scores[DTR].accuracy for p in presets.FALSE_RHYMES]
    _line(axes, 0, "False rhymes only", [100 * p.false_rhymes for p in presets.FALSE_RHYMES], one_sided)
    shares, results = [100 * p.noise for p in presets.NOISE], [findings.results[p.name] for p in presets.NOISE]
    _line(axes, 1, "Both classes flipped", shares, [result.scores[DTR].accuracy for result in results])
    _line(axes, 2, "Both classes flipped,\nwith a fitted threshold", shares, [r.tuned[DTR].accuracy for r in results])
    axes.axvline(100 * published.NOISE, color="black", linestyle=":", label="Wrong rhymes in the\npaper's raw labels")


def _em(axes: Axes, findings: Findings) -> None:
    shipped, places = baseline.FROM_SHIPPED, range(len(baseline.MARKS))
    starts = baseline.UNIFORM, baseline.ORTHOGRAPHIC, baseline.FROM_PAPER, shipped, baseline.ENDINGS
    for (colour, marker), start in zip(_STYLES, (*starts, shipped + baseline.LEAVING_OUT), strict=True):
        shares = [exact.share.value for exact in findings.baseline.runs[start][ANTIK]]
        axes.plot(places, shares, color=colour, marker=marker, label=start)
    axes.axhline(findings.baseline.shipped.share.value, color="black", linestyle=":", label="Its own decoder, no EM")
    axes.set_xticks(places, [str(mark) for mark in baseline.MARKS])
