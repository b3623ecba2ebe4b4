"""Training examples. A label covers a function or a record, so an example is a bag of sites, and is positive if
any of them is."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

from . import generated, public, real
from .binary import WARNING, Code, Site

AnySite = TypeVar("AnySite", bound=Site, covariant=True)
Finder = Callable[[Sequence[Code]], list[list[AnySite]]]
"""Gives each code's sites, as one detector sees them."""


@dataclass(frozen=True)
class Bag(Generic[AnySite]):
    origin: str
    """`generated`, `mutated`, `real` or `public`."""
    family: str
    sites: tuple[AnySite, ...]
    flaw: bool | None
    textbook: bool | None


def sites_of_cases(cases: Sequence[public.Case], rule: str, find: Finder[AnySite]) -> list[tuple[AnySite, ...]]:
    found = iter(find([code for case in cases for code in case.codes]))
    groups = [list(islice(found, len(case.codes))) for case in cases]
    return [tuple(site for sites in group for site in sites if site.rule == rule) for group in groups]


def _real(corpus: Path, find: Finder[AnySite]) -> Iterator[tuple[str, Bag[AnySite]]]:
    """Audited functions are presumed safe, except where the facts find a flaw: those are left unlabelled."""
    contracts = [it for it in real.contracts(corpus, generated.REAL_CONTRACTS) if it.unit().artifacts()]
    for contract, sites in zip(contracts, find([it.unit().artifacts()[0] for it in contracts]), strict=True):
        by_function = defaultdict(list)
        for site in sites:
            by_function[site.rule, site.function].append(site)
        for (rule, _), own in by_function.items():
            if all(site.facts < WARNING for site in own):
                yield rule, Bag("real", contract.family, tuple(own), flaw=False, textbook=None)


def load(corpus: Path, rules: Sequence[str], find: Finder[AnySite]) -> dict[str, list[Bag[AnySite]]]:
    bags: dict[str, list[Bag[AnySite]]] = {rule: [] for rule in rules}
    for origin, samples in (("generated", generated.twins()), ("mutated", generated.mutants(corpus))):
        built = generated.compiled([sample for sample in samples if sample.rule in rules])
        for sample, sites in zip(built, find([it.unit.artifacts()[0] for it in built]), strict=True):
            own = tuple(it for it in sites if it.rule == sample.rule and sample.function in ("", it.function))
            bags[sample.rule].append(Bag(origin, sample.family, own, sample.flaw, sample.textbook))
    for rule, bag in _real(corpus, find):
        bags[rule].append(bag)
    for rule in rules:
        cases = public.exposed(public.cases(corpus, rule))
        for case, own in zip(cases, sites_of_cases(cases, rule, find) if cases else [], strict=True):
            bags[rule].append(Bag("public", case.family, own, flaw=None, textbook=case.label))
    return bags
