"""The modern training set: the same samples for the same corpus, on any machine."""

import random
from itertools import cycle, groupby, islice
from pathlib import Path

from . import real, solc
from .generator import locked_ether, loops, mutation, overflow, reentrancy, timestamp
from .generator.sample import Sample

SEED = 2718
REAL_CONTRACTS = 500
GRAFTED_CONTRACTS = 90
MOST_OF_A_KIND = 60


def twins() -> list[Sample]:
    return [
        *reentrancy.samples(random.Random(SEED), 900),
        *timestamp.samples(random.Random(SEED), 330),
        *loops.samples(random.Random(SEED), 380),
        *overflow.samples(random.Random(SEED), 520),
        *locked_ether.samples(random.Random(SEED), 150),
    ]


def mutants(corpus: Path) -> list[Sample]:
    contracts = real.contracts(corpus, REAL_CONTRACTS)
    solc.compile_all(contract.unit() for contract in contracts)
    contracts = [contract for contract in contracts if contract.unit().artifacts()]
    rng = random.Random(SEED + 1)
    contracts.sort(key=lambda contract: len(contract.source))
    samples: list[Sample] = []
    for mutate in (mutation.reorder, mutation.sharpen_deadline, mutation.drop_increment):
        samples += islice((sample for contract in contracts for sample in mutate(contract)), MOST_OF_A_KIND)
    hosts = contracts[:GRAFTED_CONTRACTS]
    for host, generator in zip(hosts, cycle([reentrancy, timestamp, reentrancy, loops])):
        samples += mutation.graft(host, list(generator.samples(rng, 3))[-2:], rng)
    return samples


def compiled(samples: list[Sample]) -> list[Sample]:
    solc.compile_all(sample.unit for sample in samples)
    for rule, group in groupby(sorted(samples, key=lambda it: it.rule), key=lambda it: it.rule):
        built = [bool(sample.unit.artifacts()) for sample in group]
        print(f"{rule}: {sum(built)} of {len(built)} samples compile")
    return [sample for sample in samples if sample.unit.artifacts()]
