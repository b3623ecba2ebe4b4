"""The planter, on the real compiler."""

import itertools
import unittest
from pathlib import Path

from ..planting import plan
from ..planting.edits import HARMFUL, HARMLESS
from ..planting.plan import Edit
from ..project import Project, build
from ..protocols import Protocol

PATH = "src/Bank.sol"
SOURCE = Path(__file__).with_name("Bank.sol").read_text(encoding="utf-8")


class Planting(unittest.TestCase):
    bank: Project

    @classmethod
    def setUpClass(cls) -> None:
        cls.bank = build(Protocol("test-bank", "test", "bank@1", "0.8.24", runs=0), {PATH: SOURCE})

    def candidates(self, kind: str) -> list[Edit]:
        return plan.candidates(self.bank.program, kind, (HARMFUL | HARMLESS)[kind])

    def assert_offers(self, kind: str, *changes: tuple[str, str]) -> None:
        """The kind offers these replacements, and no others."""
        made = [plan.apply(self.bank.files, [edit])[PATH] for edit in self.candidates(kind)]
        self.assertCountEqual(made, [SOURCE.replace(old, new, 1) for old, new in changes])

    def test_a_caller_check_is_told_by_what_it_does(self) -> None:
        self.assert_offers(
            "drop-caller-check", ("external guarded", "external "), ("if (msg.sender != owner) revert();", "")
        )

    def test_locks_and_nonces(self) -> None:
        self.assert_offers("drop-lock", ("external nonReentrant", "external "))
        self.assert_offers("drop-nonce", ("nonces[to]++", "nonces[to]"))

    def test_no_require_is_dropped_that_is_overridden_or_has_effects_or_reads_only_arguments(self) -> None:
        dropped = ('require(next <= cap, "cap");', "require(sent);", "require(balances[msg.sender] >= amount);")
        self.assert_offers("drop-require", *((it, "") for it in dropped))

    def test_a_write_is_not_moved_under_a_lock(self) -> None:
        write, call = "balances[msg.sender] = 0;", '\n        (bool sent, ) = msg.sender.call{value: amount}("");'
        self.assert_offers("write-after-call", (write + call, f"{call} {write}"))

    def test_a_subtraction_that_a_require_bounds_is_left_checked(self) -> None:
        debit = "balances[msg.sender] -= amount;"
        self.assert_offers("add-unchecked", (debit, f"unchecked {{ {debit} }}"))

    def test_an_argument_stands_for_the_caller_who_pays_or_is_checked(self) -> None:
        self.assert_offers(
            "caller-to-argument", ("transferFrom(msg.sender", "transferFrom(account"), ("if (msg.sender", "if (next")
        )

    def test_harmless_edits(self) -> None:
        self.assert_offers(
            "expand-assignment",
            ("balances[account] += amount", "balances[account] = balances[account] + (amount)"),
            ("-= amount;\n        require", "= balances[msg.sender] - (amount);\n        require"),
            ("-= amount;\n    }", "= balances[msg.sender] - (amount);\n    }"),
        )
        self.assert_offers(
            "swap-operands",
            ("msg.sender != owner", "owner != msg.sender"),
            ("next != address(0)", "address(0) != next"),
            ("to != msg.sender", "msg.sender != to"),
        )
        rewritten = [plan.apply(self.bank.files, [edit])[PATH] for edit in self.candidates("require-to-if")]
        self.assertIn(SOURCE.replace('require(next <= cap, "cap")', 'if (!(next <= cap)) revert("cap")'), rewritten)

    def test_a_seed_fixes_the_choice_and_no_entry_point_runs_two_edits(self) -> None:
        choices = [plan.choose(self.bank.program, HARMFUL, str(seed)) for seed in range(20)]
        self.assertEqual(choices[0], plan.choose(self.bank.program, HARMFUL, "0"))
        self.assertGreater(len(set(map(tuple, choices))), 1)
        for one, other in (pair for edits in choices for pair in itertools.combinations(edits, 2)):
            self.assertFalse(one.entries & other.entries)

    def test_the_chosen_edits_compile_together(self) -> None:
        for kinds in (HARMFUL, HARMLESS):
            edits = plan.choose(self.bank.program, kinds, "0")
            self.assertGreaterEqual(len({edit.kind for edit in edits}), 5)
            self.assertEqual(plan.plant(self.bank, edits)[1], edits)

    def test_an_edit_that_does_not_compile_is_not_counted(self) -> None:
        broken = Edit("broken", PATH, "Bank", frozenset(), frozenset(), ((0, 0, "}"),))
        self.assertEqual(plan.plant(self.bank, [broken]), (self.bank, []))

    def test_a_line_is_named_by_its_function(self) -> None:
        line = SOURCE.splitlines().index("        require(sent);") + 1
        self.assertEqual(self.bank.program.enclosing(PATH, line), "Bank.withdraw")
        self.assertEqual(self.bank.program.enclosing(PATH, line + 2), "Bank")
