"""Draws docs/performance.png from the saved figures. It needs the `bench` extra."""

from statistics import median

import matplotlib.pyplot as plt

from tests.bench import watchers, writers
from tests.bench.figures import spread
from tests.bench.stage import STORES
from tests.harness.servers import ROOT

PICTURE = ROOT / "docs/performance.png"
OURS, REDIS_OWN, PEER, INK, FAINT = "#2563c9", "#9dbcec", "#a9afb8", "#1d2430", "#5d6675"


def of(gathered, work):
    return {subject: amounts for (each, subject, _), amounts in gathered.items() if each == work}


def subjects(amounts, best):
    """By label. Hocuspocus is shown at whichever of its settings did best."""
    settings = [subject for subject in amounts if subject.startswith("Hocuspocus")]
    return {
        **{f"Sheetroom, {store}": store for store in STORES},
        "Hocuspocus": best(settings, key=lambda subject: median(amounts[subject])),
        "ShareDB": "ShareDB",
    }


def panel(axes, title, measure, shown, amounts, beside=None):
    """`beside` is what Redis itself spent, as a lighter part of the bar."""
    ends = []
    for row, subject in enumerate(shown.values()):
        each, more = amounts[subject], median((beside or {}).get(subject, [0]))
        axes.barh(row, median(each), 0.56, color=OURS if subject in STORES else PEER)
        axes.barh(row, more, 0.56, left=median(each), color=REDIS_OWN)
        axes.plot([min(each), max(each)], [row, row], color=INK, marker="|", linewidth=1)
        ends.append(max(*each, median(each) + more))
        label = spread([median(each)]) + (f" + {spread([more])} in Redis" if more else "")
        axes.annotate(label, (ends[-1], row), (6, 0), textcoords="offset points", va="center")
    axes.set(xlim=(0, 1.25 * max(ends)), xticks=[])
    axes.set_yticks(range(len(shown)), list(shown))
    axes.set_title(title, loc="left", fontweight="bold", fontsize=10.5, pad=20)
    axes.text(0, 1.03, measure, color=FAINT, fontsize=9, transform=axes.transAxes)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    axes.tick_params(length=0)


def draw(gathered):
    rates = of(gathered, writers.WORK)
    costs = [of(gathered, f"{writers.WORK}: {whose} CPU") for whose in ("server", "Redis")]
    delays = of(gathered, f"{watchers.WORK}: to the last of them, p99")
    if not (rates and delays):
        raise SystemExit("Run the benchmarks `writers` and `watchers` first.")
    plt.rcParams.update({"font.size": 9.5, "text.color": INK, "axes.edgecolor": FAINT})
    figure, axes = plt.subplots(1, 3, figsize=(10.5, 2.9), sharey=True, layout="constrained")
    fastest, soonest = subjects(rates, max), subjects(delays, min)
    panel(axes[0], "50 writers: rate", "Edits a second; more is better", fastest, rates)
    panel(axes[1], "50 writers: server CPU", "µs an edit; less is better", fastest, *costs)
    panel(axes[2], "500 watchers: delay", "p99 to the last, ms; less is better", soonest, delays)
    axes[0].invert_yaxis()
    note = "Medians, with the lowest and highest run. Sheetroom checks and syncs every edit"
    figure.supxlabel(f"{note}; the others keep theirs in memory.", color=FAINT, fontsize=9)
    figure.savefig(PICTURE, dpi=160)
