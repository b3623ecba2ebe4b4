//! Random harmless edits revive no accepted finding, and hide no new one. Each build holds many cases.

use std::collections::BTreeSet;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::project::{Project, foundry_toml};
use crate::tools::{Mode, SOLC};

const CASES: usize = 12;
const RULES: [&str; 3] = ["--rule=reentrancy", "--rule=timestamp-dependence", "--rule=infinite-loop"];
/// Marks the line of a bug that was not accepted.
const NEW: &str = "/*new*/";

const FUNCTIONS: [&str; 4] = [
    "function deposit() external payable { balances[msg.sender] += msg.value; bonuses[msg.sender] += 1; }",
    "function withdraw() external { START uint256 amount = balances[msg.sender]; \
     (bool ok, ) = msg.sender.call{value: amount}(\"\"); require(ok); balances[msg.sender] = 0; END }",
    "function play() external payable { START require(msg.value == 1 ether); \
     if (block.timestamp % 15 == 0) { payable(msg.sender).transfer(2 ether); } }",
    "function sum(uint256 count) external { START uint256 total; uint256 index; \
     while (index < count) { total ^= index; } stored = total; }",
];

/// The second has the very statement of the accepted bug.
const BUGS: [&str; 2] = [
    "{ (bool paid, ) = msg.sender.call{value: bonuses[msg.sender]}(\"\")/*new*/; require(paid); bonuses[msg.sender] = 0; }",
    "{ uint256 amount = bonuses[msg.sender]; (bool ok, ) = msg.sender.call{value: amount}(\"\")/*new*/; require(ok); bonuses[msg.sender] = 0; }",
];

struct Case {
    path: String,
    members: Vec<String>,
    /// The present name of `amount`.
    local: String,
    is_spread: bool,
    line_end: &'static str,
}

impl Case {
    fn source(&self, index: usize) -> String {
        let text = format!("pragma solidity >=0.7.0; contract Case{index} {{ {} }}", self.members.join(" "));
        let mut text = text.replace("START", "").replace("END", "").replace("; ", ";\n").replace("{ ", "{\n");
        if self.is_spread {
            text = text
                .replace("(bool", "(\n\tbool")
                .replace(" = ", " =\n  ")
                .replace("{value", "{ value")
                .replace('"', "'");
            text = text.replace("uint256", "uint").replace(";\n", "; // é { \"\n\n");
        }
        text.replace('\n', self.line_end)
    }

    fn replace(&mut self, from: &str, to: &str) {
        self.members.iter_mut().for_each(|member| *member = member.replace(from, to));
    }

    fn edit(&mut self, random: &mut impl FnMut(usize) -> usize) {
        let (fresh, place) = (random(1 << 30), random(self.members.len()));
        match random(10) {
            0 => self.members.insert(0, format!("uint256 public field{fresh};")),
            1 => self
                .members
                .insert(place, format!("function get{fresh}() external pure returns (uint256) {{ return {fresh}; }}")),
            2 => self.members.insert(place, "/* function withdraw() { */".to_owned()),
            3 => self.members.rotate_left(place),
            4 => self.path = format!("src/moved{}/File{fresh}.sol", random(3)),
            5 => self.is_spread ^= true,
            6 => self.line_end = ["\n", "\r\n"][random(2)],
            7 => self.replace("START", &format!("START require(msg.sender != address({}));", fresh % 1000)),
            8 => self.replace("total", &format!("sum{fresh}")),
            _ => {
                let old = std::mem::replace(&mut self.local, format!("local{fresh}"));
                self.replace(&old, &format!("local{fresh}"));
            }
        }
    }
}

#[test]
fn no_harmless_edit_revives_a_finding_or_hides_a_new_one() {
    let mut generator = TestRng::from_seed(RngAlgorithm::ChaCha, &[5; 32]);
    let mut random = |bound: usize| generator.next_u32() as usize % bound;
    let state = "mapping(address => uint256) balances; mapping(address => uint256) bonuses; uint256 stored;";
    let case = |index| Case {
        path: format!("src/Case{index}.sol"),
        members: std::iter::once(state).chain(FUNCTIONS).map(str::to_owned).collect(),
        local: "amount".to_owned(),
        is_spread: false,
        line_end: "\n",
    };
    let mut cases: Vec<Case> = (0..CASES).map(case).collect();
    let project = Project::foundry(Mode::Plain, "");
    let write =
        |cases: &[Case]| cases.iter().enumerate().for_each(|(index, it)| _ = project.write(&it.path, it.source(index)));
    write(&cases);
    project.run(&[&["baseline"][..], &RULES].concat()).exits(0).says(&format!("Accepted {} findings", 3 * CASES));

    for (round, (mode, solc)) in
        [(Mode::Optimized, SOLC), (Mode::ViaIr, SOLC), (Mode::Plain, "0.7.6")].into_iter().enumerate()
    {
        for (index, case) in cases.iter_mut().enumerate() {
            (0..4).for_each(|_| case.edit(&mut random));
            if index % 4 == round {
                let place = ["withdraw() external {", "END"][random(2)];
                let bug = BUGS[random(2)].replace("amount", &case.local);
                // A write after the accepted call makes a second variable stale there.
                if place == "END" {
                    case.replace("; require(ok); balances", &format!("{NEW}; require(ok); balances"));
                }
                case.replace(place, &format!("{place} {bug}"));
            }
        }
        project.remove("src");
        write(&cases);
        project.write("foundry.toml", foundry_toml(mode, "").replace(SOLC, solc).replace("cancun", "istanbul"));

        let outcome = project.check(&RULES).exits(1);
        let reported: BTreeSet<String> =
            outcome.places().iter().map(|it| it.rsplit_once(':').unwrap().0.to_owned()).collect();
        let planted = cases.iter().enumerate().flat_map(|(index, case)| {
            let source = case.source(index);
            let lines = source.lines().enumerate().filter(|(_, line)| line.contains(NEW));
            lines.map(|(line, _)| format!("{}:{}", case.path, line + 1)).collect::<Vec<_>>()
        });
        assert_eq!(reported, planted.collect(), "{mode:?} {solc}");
        assert_eq!(outcome.listed("fixed", "path"), [""; 0]);
    }
}
