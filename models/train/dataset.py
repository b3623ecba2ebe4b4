"""Training examples. A label covers a function or a record, so an example is a bag of sites, and is positive if
any of them is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from . import binary, generated, public, real
from .binary import WARNING, Site
from .places import RULES, TIMESTAMP


@dataclass(frozen=True)
class Bag:
    origin: str
    """`generated`, `mutated`, `real` or `public`."""
    family: str
    sites: tuple[Site, ...]
    flaw: bool | None
    textbook: bool | None


def sites_of_cases(cases: Sequence[public.Case], rule: str, *, scored: bool = False) -> list[tuple[Site, ...]]:
    found = iter(binary.sites([code for case in cases for code in case.codes], scored=scored))
    groups = [list(islice(found, len(case.codes))) for case in cases]
    return [tuple(site for sites in group for site in sites if site.rule == rule) for group in groups]


def _real(corpus: Path) -> Iterator[tuple[str, Bag]]:
    """Audited functions are presumed safe, except where the facts find a flaw: those are left unlabelled."""
    contracts = [it for it in real.contracts(corpus, generated.REAL_CONTRACTS) if it.unit().artifacts()]
    for contract, sites in zip(contracts, binary.sites([it.unit().artifacts()[0] for it in contracts]), strict=True):
        by_function = defaultdict(list)
        for site in sites:
            by_function[site.rule, site.function].append(site)
        for (rule, _), own in by_function.items():
            if all(site.facts < WARNING for site in own):
                yield rule, Bag("real", contract.family, tuple(own), flaw=False, textbook=None)


def load(corpus: Path) -> dict[str, list[Bag]]:
    bags: dict[str, list[Bag]] = {rule: [] for rule in RULES}
    for origin, samples in (("generated", generated.twins()), ("mutated", generated.mutants(corpus))):
        built = generated.compiled(samples)
        for sample, sites in zip(built, binary.sites([it.unit.artifacts()[0] for it in built]), strict=True):
            own = tuple(site for site in sites if (site.rule, site.function) == (sample.rule, sample.function))
            bags[sample.rule].append(Bag(origin, sample.family, own, sample.flaw, sample.textbook))
    for rule, bag in _real(corpus):
        bags[rule].append(bag)
    for rule in public.SETS:
        cases = public.cases(corpus, rule)
        cases = public.exposed(cases) if rule == TIMESTAMP else cases
        for case, own in zip(cases, sites_of_cases(cases, rule), strict=True):
            bags[rule].append(Bag("public", case.family, own, flaw=None, textbook=case.label))
    return bags
