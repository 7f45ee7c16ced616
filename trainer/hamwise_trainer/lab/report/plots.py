"""The report's charts, as SVG. They hold no text from mail."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator, PercentFormatter
from numpy.typing import NDArray
from sklearn.metrics import roc_curve

from hamwise_trainer.lab.catalogue import MODELS
from hamwise_trainer.lab.results import Result

# Orange against blue stays apart for every common kind of colour blindness.
SPAM, GOOD, INK, FAINT = "#d4500f", "#1c6fb8", "#22262e", "#e4e1da"
_PALETTE = (
    "#b5b2aa",
    "#7d7a72",
    "#c9a400",
    "#e0781c",
    "#b2412f",
    "#3f9b5a",
    "#8b5cc7",
    "#1c6fb8",
    "#27b3c0",
    INK,
)
COLOURS = dict(zip(MODELS, _PALETTE, strict=True))
_WHOLE_NUMBER = FuncFormatter(lambda value, _: f"{value:,.0f}")

Curves = Mapping[str, Sequence[tuple[int, float]]]  # by model: a size, and the share of errors at that size


def donut(good: int, spam: int) -> bytes:
    axes = Figure(figsize=(3, 3)).add_axes((0, 0, 1, 1))
    axes.pie(
        [good, spam], colors=[GOOD, SPAM], startangle=90, wedgeprops={"width": 0.3, "edgecolor": "white"}
    )
    axes.text(0, 0.06, f"{spam / (good + spam):.0%}", ha="center", va="center", size=34, color=SPAM)
    axes.text(0, -0.3, "is spam", ha="center", size=14, color=INK)
    return _svg(axes)


def roc_curves(results: Sequence[Result]) -> bytes:
    """The scale is stretched near no false alarms, where good models differ and people want to be."""
    axes = _axes("Good mail lost", "Spam caught", width=9.6)
    for result in results:
        lost, caught, _ = roc_curve(result.spam, result.scores)
        # Segments are straight only on a plain scale, so a model with few distinct scores needs more points.
        along = np.linspace(0, len(lost) - 1, (len(lost) - 1) * max(1, 1000 // len(lost)) + 1)
        points = [np.interp(along, np.arange(len(lost)), values) for values in (lost, caught)]
        _line(axes, result.model.name, *points)
    axes.set_xscale("symlog", linthresh=0.001, linscale=0.4)
    axes.set_xticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.1%", "1%", "10%", "100%"])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(0, 1), ylim=(0, 1.01))
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=0.9)
    return _svg(axes)


def likelihoods(log_likelihoods: NDArray[np.float64], spam: NDArray[np.bool_]) -> bytes:
    axes = _axes("log-likelihood as good mail", "log-likelihood as spam", width=6.4, height=5.6)
    # A few very long messages would squeeze all the others into a corner.
    low = min(float(np.quantile(log_likelihoods.min(axis=1), 0.25)), -1)
    step = 1 + len(spam) // 2500
    for rows, colour, name in ((~spam, GOOD, "good mail"), (spam, SPAM, "spam")):
        as_good, as_spam = log_likelihoods[rows][::step].T
        axes.scatter(as_good, as_spam, s=11, color=colour, alpha=0.55, linewidths=0, label=name)
    axes.plot([low, 0], [low, 0], color=INK, linewidth=1, linestyle="--", label="decision boundary")
    axes.fill_between([low, 0], [low, 0], 0, color=SPAM, alpha=0.05, linewidth=0)
    axes.text(0.04, 0.94, "called spam", transform=axes.transAxes, color=SPAM, size=12)
    axes.text(0.96, 0.3, "called good", transform=axes.transAxes, color=GOOD, size=12, ha="right")
    axes.set(xlim=(low, 0), ylim=(low, 0))
    axes.legend(frameon=False, loc="lower right", markerscale=2)
    return _svg(axes)


def error_curves(curves: Curves, across: str) -> bytes:
    axes = _axes(across, "Errors on the test messages", width=5.2)
    for name, points in curves.items():
        _line(axes, name, np.array(points)[:, 0], np.array(points)[:, 1], marker="o")
    axes.set_xscale("log")
    axes.set_xticks(sorted({size for points in curves.values() for size, _ in points}))
    axes.xaxis.set_major_formatter(_WHOLE_NUMBER)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylim(0, max(axes.get_ylim()[1], 0.05))
    axes.legend(frameon=False)
    return _svg(axes)


def _axes(across: str, up: str, width: float, height: float = 4.4) -> Axes:
    axes = Figure(figsize=(width, height), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["bottom", "left"]].set_color("#b5b2aa")
    axes.tick_params(length=0, pad=6, labelcolor="#565b66")
    axes.grid(color=FAINT, linewidth=0.6)
    axes.set_axisbelow(True)
    return axes


def _line(
    axes: Axes, name: str, across: NDArray[np.float64], up: NDArray[np.float64], marker: str = ""
) -> None:
    width = 2.6 if name == "hamwise" else 1.6
    axes.plot(across, up, color=COLOURS[name], label=name, linewidth=width, marker=marker, markersize=4)


def _svg(axes: Axes) -> bytes:
    figure, image = axes.figure, io.BytesIO()
    assert isinstance(figure, Figure)
    figure.savefig(image, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return image.getvalue()
