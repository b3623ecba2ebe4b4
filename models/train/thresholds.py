"""Chooses thresholds from out-of-fold scores."""

from collections.abc import Callable, Sequence

from .binary import NOTE, WARNING, Site
from .dataset import Bag
from .metrics import Counts

Scored = list[tuple[Site, float, float]]
"""A bag's sites, each with its flaw and textbook probability."""
GRID = [round(0.02 * step, 2) for step in range(1, 50)]


def labelled(bags: Sequence[Bag], scored: Sequence[Scored], head: str) -> list[tuple[bool, Scored]]:
    """The textbook head answers to the public sets, where a rule has any."""
    has_public = any(bag.origin == "public" for bag in bags)
    return [
        (label, sites)
        for bag, sites in zip(bags, scored, strict=True)
        if (label := getattr(bag, head)) is not None and (head == "flaw" or not has_public or bag.origin == "public")
    ]


def counts(examples: Sequence[tuple[bool, Scored]], fires: Callable[[Site, float, float], bool]) -> Counts:
    return Counts.of((label for label, _ in examples), (any(fires(*it) for it in sites) for _, sites in examples))


def _best(quality: Callable[[float], float], grid: Sequence[float] = GRID) -> float:
    """The middle of the thresholds that do best."""
    values = [quality(threshold) for threshold in grid]
    best = [threshold for threshold, value in zip(grid, values, strict=True) if value == max(values)]
    return best[len(best) // 2]


def alone(bags: Sequence[Bag], scored: Sequence[Scored]) -> dict[str, float]:
    """For a model that judges by itself."""
    flaws, matches = labelled(bags, scored, "flaw"), labelled(bags, scored, "textbook")
    return {
        "flaw": _best(lambda at: counts(flaws, lambda _, flaw, __: flaw >= at).f1()),
        "textbook": _best(lambda at: counts(matches, lambda _, __, textbook: textbook >= at).f1()),
    }


def is_shown(site: Site, flaw: float, keep: float, raise_: float) -> bool:
    """Whether the detector reports a warning or an error."""
    return site.facts > WARNING or (site.facts == WARNING and flaw >= keep) or (site.doubtful and flaw >= raise_)


def is_noted(site: Site, textbook: float, keep_note: float, add_note: float) -> bool:
    return site.facts > NOTE or textbook >= (keep_note if site.facts == NOTE else add_note)


def combined(bags: Sequence[Bag], scored: Sequence[Scored]) -> dict[str, float]:
    """For the shipped combination. The models overrule the facts only where they are surer than not."""
    flaws, matches = labelled(bags, scored, "flaw"), labelled(bags, scored, "textbook")
    low, high = [at for at in GRID if at < 0.5], [at for at in GRID if at > 0.5]
    keep = _best(lambda at: counts(flaws, lambda site, flaw, _: is_shown(site, flaw, at, 2)).f1(), [0.005, *low[:10]])
    raise_ = _best(lambda at: counts(flaws, lambda site, flaw, _: is_shown(site, flaw, keep, at)).f1(), high)
    keep_note = _best(lambda at: counts(matches, lambda site, _, score: is_noted(site, score, at, 0.5)).f1())
    add_note = _best(lambda at: counts(matches, lambda site, _, score: is_noted(site, score, keep_note, at)).f1())
    return {"keep": keep, "raise": raise_, "keep_note": keep_note, "add_note": add_note}
