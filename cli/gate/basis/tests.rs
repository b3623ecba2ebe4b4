//! The normal form, on functions whose site is the call of `target`.

use proptest::prelude::*;

use super::*;
use crate::finding::{EntryPoint, Place};

fn basis(rule: &str, text: String) -> Basis {
    let start = text.find("target.").or(text.find("call(")).unwrap_or(0) as u32;
    let finding = Finding {
        rule: rule.into(),
        subject: String::new(),
        level: Level::Error,
        facts: Level::Error,
        message: String::new(),
        site: Place { file: 0, start, end: start, pc: None },
        call_chain: Vec::new(),
        evidence: Vec::new(),
        entry_points: vec![EntryPoint { inherits: false, contract: "C".into(), function: "f(uint256,uint256)".into() }],
        scores: Default::default(),
        vote: None,
    };
    let files = [SourceFile { text, ..SourceFile::bare("C.sol".into()) }];
    let contract = Contract { name: "C".into(), imports: vec![0], ..Contract::default() };
    bases_in(&contract, [&finding].into_iter(), &files, &[OnceLock::new()]).remove(0)
}

fn of_body(rule: &str, body: &str) -> Basis {
    let shared = "struct S { uint x; uint y; }
        library L { uint constant K = 2; function twice(uint n) internal pure returns (uint) { return n * K; } }
        contract A { function check(uint n) internal virtual { require(n > 1); } }
        contract B is A { function check(uint n) internal virtual override { require(n < 9); super.check(n); } }
        contract C is A, B { using L for uint; I target; mapping(uint => S) all; uint p; uint q;
        function fill(S memory s, uint n) internal { s.x = n; }
        function least(uint m, uint n) internal returns (uint) { if (m < n) return m; return n; }
        function f(uint a, uint b) external";
    basis(rule, format!("{shared} {{ {body} }} }}"))
}

fn difference(before: &str, now: &str) -> Option<&'static str> {
    let stored = serde_json::to_string(&of_body("reentrancy", before)).unwrap();
    serde_json::from_str::<Basis>(&stored).unwrap().difference(&of_body("reentrancy", now)).map(Difference::phrase)
}

#[test]
fn other_ways_to_write_the_same_are_the_same() {
    let pairs = [
        ("target.g(a * 2);", "target.g(a.twice());"),
        ("target.g(2 * a);", "target.g(L.twice({n: a}));"),
        ("target.g(least(a, b));", "uint c; if (a >= b) c = b; else c = a; target.g(c);"),
        ("target.g(least(a, b));", "target.g(a < b ? a : b);"),
        ("check(a); target.g();", "if (a <= 1 || a >= 9) revert(); target.g();"),
        ("if (a > 1) { target.g(); }", "if (a <= 1) return; target.g();"),
        ("if (a > 1) require(b > 1); target.g();", "require(!(a > 1) || b > 1); target.g();"),
        ("if (a > 1) target.g(); else require(b > 1);", "if (a > 1) target.g();"),
        ("target.g(a);", "S memory s; fill(s, a); s.y = b; target.g(s.x);"),
        ("target.g(); all[a].x = 0;", "S storage s = all[a]; target.g(); delete s.x;"),
        ("target.g();", "S memory s = all[a]; target.g(); s.x = 0;"),
        ("p -= a; target.g(q);", "require(p >= a); unchecked { p = p - a; } target.g(q);"),
        ("for (uint i; i < a; i++) target.g(i);", "uint n = 0; while (n < a) { target.g(n); n += 1; }"),
        ("target.g();", "bytes4 unused = A.check.selector; target.g();"),
        ("target.g(2);", "target.g(L.K);"),
        ("target.g(1.5 ether);", "target.g(15 * 1e17);"),
        ("assembly { let x := a pop(call(1, x, b, 0, 0, 0, 0)) }", "assembly { pop(call(1, a, b, 0, 0, 0, 0)) }"),
    ];
    for (one, other) in pairs {
        assert_eq!([difference(one, other), difference(other, one)], [None; 2], "{one}\n{other}");
    }
}

#[test]
fn small_edits_that_change_the_bug_show() {
    let cases = [
        ("target.g(a, b);", "target.g(b, a);", Difference::Act),
        ("target.g(p);", "target.g(q);", Difference::Act),
        ("target.g(p);", "p = a; target.g(p);", Difference::Act),
        ("target.g(all[a].x);", "target.g(all[a].y);", Difference::Act),
        ("target.g(uint8(a));", "target.g(uint128(a));", Difference::Act),
        ("for (uint i; i < a; i++) target.g(i);", "for (uint i; i < a; i += 2) target.g(i);", Difference::Act),
        (
            "assembly { mstore(0, 1) pop(call(1, a, 0, 0, 32, 0, 0)) }",
            "assembly { mstore(0, b) pop(call(1, a, 0, 0, 32, 0, 0)) }",
            Difference::Act,
        ),
        (
            "assembly { function h(v) { pop(call(1, 2, v, 0, 0, 0, 0)) } h(1) }",
            "assembly { function h(v) { pop(call(1, 2, v, 0, 0, 0, 0)) } h(b) }",
            Difference::Act,
        ),
        ("check(a); target.g();", "A.check(a); target.g();", Difference::Guard),
        ("if (a > 1) { p = 1; target.g(); }", "if (a > 1) { p = 1; } target.g();", Difference::Guard),
        ("target.g(); require(p >= q);", "target.g();", Difference::Guard),
        ("target.g{gas: 2300}();", "target.g();", Difference::Guard),
        ("p -= a; target.g();", "unchecked { p -= a; } target.g();", Difference::Guard),
        ("I(p).allow(msg.sender); target.g();", "target.g();", Difference::Guard),
        ("q = 0; target.g(); p = 0;", "target.g(); p = 0; q = 0;", Difference::Stake),
        ("target.g(); all[a].x = 0;", "target.g(); all[a].x = 0; all[b].x = 0;", Difference::Stake),
        ("target.g();", "target.g(); assembly { sstore(7, 0) }", Difference::Stake),
    ];
    for (before, now, expected) in cases {
        assert_eq!(difference(before, now), Some(expected.phrase()), "{before}\n{now}");
    }
}

#[test]
fn code_too_deep_to_walk_is_known_by_its_text() {
    for (open, close) in [("(", ")"), ("a + ", ""), ("!", ""), ("least(b, ", ")")] {
        for depth in [40, 90, 50_000] {
            let body = |last: &str| format!("target.g({}{last}{});", open.repeat(depth), close.repeat(depth));
            assert!(difference(&body("a"), &body("b")).is_some() && difference(&body("a"), &body("a")).is_none());
        }
    }
    let chain: String = (0..2000).map(|it| format!("function g{it}() internal {{ g{}(); }}", it + 1)).collect();
    let body = |last: &str| format!("g0(); target.g(); }} {chain} function g2000() internal {{ {last}");
    assert!(difference(&body("require(p > 1);"), &body("")).is_some());
}

const PIECES: &str = "(target\\.g\\(|if |else |for |while |do |try |catch |return |revert |break|assembly |let |switch |case |\
                      function |modifier |least|fill|check|f|_|super|all|uint |S |storage |new |sstore|[ab1pL]|:=|[-+=.,;:?!<(){}\\[\\] ])*";

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]
    #[test]
    fn any_text_has_a_basis_that_accepts_it(body in PIECES) {
        for rule in ["reentrancy", "integer-overflow", "infinite-loop", "locked-ether", INCOMPLETE] {
            let basis = of_body(rule, &body);
            prop_assert!(!basis.acts.is_empty() && basis.difference(&of_body(rule, &body)).is_none());
        }
    }
}
