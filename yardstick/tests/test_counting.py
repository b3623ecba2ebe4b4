"""What counts in each measure."""

import unittest
from pathlib import Path

from models.train.binary import ERROR, WARNING

from .. import deployed, incidents, planted, protocols, quiet, verdicts
from ..gate import Finding, Report
from ..planting.plan import Edit
from ..project import Project
from ..protocols import Protocol

EDIT = Edit("drop-lock", "src/A.sol", "A._pay", frozenset({("A", "pay")}), frozenset(), ())


def finding(level: str, *functions: str, rule: str = "reentrancy") -> Finding:
    return Finding(rule, level, "src/A.sol", 1, frozenset(("A", function) for function in functions))


class Counting(unittest.TestCase):
    def test_an_edit_gets_no_credit_for_an_old_finding_or_one_on_another_function(self) -> None:
        old = [finding("warning", "pay")]
        now = [finding("warning", "pay", "other"), finding("error", "other")]
        self.assertEqual(planted.about(EDIT, planted.new(old, now)), [])

    def test_an_edit_gets_credit_for_a_higher_level_a_new_rule_or_a_new_entry_point(self) -> None:
        for old in (finding("warning", "pay"), finding("error", "pay", rule="tx-origin"), finding("error", "other")):
            now = [finding("error", "pay")]
            self.assertEqual(planted.about(EDIT, planted.new([old], now)), now)

    def test_every_incident_counts_and_only_a_rule_that_names_its_cause_catches_it(self) -> None:
        causes = [["reentrancy"], ["spot-price", "arbitrary-call"], ["other"], ["reentrancy"]]
        reported = [{"reentrancy": ERROR}, {"arbitrary-call": WARNING}, {"reentrancy": ERROR}, {"tx-origin": ERROR}]
        self.assertIn("2 of 4 (50.0%); as an error in 1.", incidents.render(causes, reported, test=False))
        self.assertNotIn("reentrancy", incidents.render(causes, reported, test=True))

    def test_deployed_takes_one_of_a_family_and_no_victim_or_ponzi(self) -> None:
        rows = [("a", ["hack"], "x"), ("a", [], "x"), ("a", [], "x"), ("b", [], "sadponzi"), ("c", [], "x")]
        records = [
            {"family": family, "victim_of": victim_of, "dataset": dataset, "runtime": str(index)}
            for index, (family, victim_of, dataset) in enumerate(rows)
        ]
        self.assertEqual(deployed.one_of_each_family(records), ["1", "4"])

    def test_a_held_back_protocol_shows_only_in_a_total(self) -> None:
        project = Project(Protocol("secret", "test", "secret@1", "0.8.24", 0, held_back=True), Path(), {})
        text = quiet.render([quiet.Result(project, Report(3, [finding("error", "pay")], complete=True), None)])
        self.assertIn("| **1 held back** | 1 | 3 | 1 | 0 |", text)
        for word in ("secret", "reentrancy", "A.sol"):
            self.assertNotIn(word, text)

    def test_a_verdict_needs_a_reason(self) -> None:
        self.assertEqual(verdicts.parse('[p]\n"r A.f" = "true: It pays twice."'), {"p": {"r A.f": "true"}})
        for line in ("true", "maybe: Who knows."):
            self.assertRaises(ValueError, verdicts.parse, f'[p]\n"r A.f" = "{line}"')

    def test_a_third_is_held_back_from_the_verdicts_and_the_snapshot(self) -> None:
        known = protocols.load()
        held_back = [it for it in known if it.held_back]
        self.assertGreaterEqual(3 * len(held_back), len(known))
        self.assertEqual([it.name for it in held_back if it.in_snapshot or it.name in verdicts.load()], [])
