"""Chooses thresholds from out-of-fold scores."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from .binary import NOTE, WARNING, Site
from .dataset import Bag
from .metrics import Counts, table

Scored = list[tuple[Site, float, float]]
"""A bag's sites, each with its flaw and textbook probability."""
Fires = Callable[[Site, float, float], bool]
LEAST, NEVER = 0.001, 2.0
GRID = [round(0.02 * step, 2) for step in range(1, 50)]


def labelled(bags: Sequence[Bag[Site]], scored: Sequence[Scored], head: str) -> list[tuple[bool, Scored]]:
    """The textbook head answers to the public sets, where a rule has any."""
    has_public = any(bag.origin == "public" for bag in bags)
    return [
        (label, sites)
        for bag, sites in zip(bags, scored, strict=True)
        if (label := getattr(bag, head)) is not None and (head == "flaw" or not has_public or bag.origin == "public")
    ]


def counts(examples: Sequence[tuple[bool, Scored]], fires: Fires) -> Counts:
    return Counts.of((label for label, _ in examples), (any(fires(*it) for it in sites) for _, sites in examples))


def _best(quality: Callable[[float], float], grid: Sequence[float] = GRID) -> float:
    """The middle of the thresholds that do best."""
    values = [quality(threshold) for threshold in grid]
    best = [threshold for threshold, value in zip(grid, values, strict=True) if value == max(values)]
    return best[len(best) // 2]


def alone(bags: Sequence[Bag[Site]], scored: Sequence[Scored]) -> dict[str, float]:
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


def combined(bags: Sequence[Bag[Site]], scored: Sequence[Scored], *, adds_notes: bool) -> dict[str, float]:
    """For facts and scores together. A model overrules the facts only for a gain; on notes, one beyond chance."""
    flaws, matches = labelled(bags, scored, "flaw"), labelled(bags, scored, "textbook")

    def shown(keep: float, raise_: float) -> Counts:
        return counts(flaws, lambda site, flaw, _: is_shown(site, flaw, keep, raise_))

    keep = max([LEAST, *GRID[:10]], key=lambda at: shown(at, NEVER).f1())
    raise_ = _best(lambda at: shown(keep, at).f1(), [at for at in GRID if at > 0.5])

    def noted(keep_note: float, add_note: float) -> Counts:
        return counts(matches, lambda site, _, score: is_noted(site, score, keep_note, add_note))

    keep_note = _best(lambda at: noted(at, 0.5 if adds_notes else NEVER).f1(), [LEAST, *GRID])
    add_note = _best(lambda at: noted(keep_note, at).f1()) if adds_notes else NEVER
    facts = noted(0, NEVER)
    if noted(keep_note, add_note).f1() < facts.f1() + facts.f1_error():
        keep_note, add_note = LEAST, NEVER
    return {"keep": keep, "raise": raise_, "keep_note": keep_note, "add_note": add_note}


def report(
    rule: str,
    bags: Sequence[Bag[Site]],
    models: Mapping[str, tuple[Sequence[Scored], Mapping[str, float]]],
    scored: Sequence[Scored],
    shipped: Mapping[str, float],
) -> None:
    """Prints how the facts, each model with its own thresholds, and the combination do out of fold."""
    origins = Counter(bag.origin for bag in bags for _ in bag.sites)
    print(f"## {rule}: {len(bags)} examples; sites by origin: {sorted(origins.items())}\n")
    combinations: dict[str, Fires] = {
        "flaw": lambda site, flaw, _: is_shown(site, flaw, shipped["keep"], shipped["raise"]),
        "textbook": lambda site, _, score: is_noted(site, score, shipped["keep_note"], shipped["add_note"]),
    }
    for head, lowest in (("flaw", WARNING), ("textbook", NOTE)):
        rows = [
            ("facts alone", scored, _facts_from(lowest)),
            *((name, own, _score_from(head, limits[head])) for name, (own, limits) in models.items()),
            ("combination", scored, combinations[head]),
        ]
        results = [(name, counts(labelled(bags, own, head), fires)) for name, own, fires in rows]
        print(table(f"{head}, cross-validation by family", results), flush=True)


def _facts_from(lowest: int) -> Fires:
    return lambda site, _, __: site.facts >= lowest


def _score_from(head: str, threshold: float) -> Fires:
    return lambda _, flaw, textbook: (flaw if head == "flaw" else textbook) >= threshold
