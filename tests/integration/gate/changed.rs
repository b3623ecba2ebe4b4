//! Accepting a finding accepts that bug, and not what later stands at its place. Each case is a copy of one contract
//! of the fixture, in a file of its own, so that one build holds them all.

use std::collections::BTreeSet;

use super::BASELINE;
use crate::project::{Project, foundry_toml};
use crate::tools::{Mode, Outcome, fixture};

/// The contract, and what is replaced by what in it and in `Common`, wherever it occurs.
type Edit = (&'static str, &'static [(&'static str, &'static str)]);

const CHECK: &str = "require(count < 5, \"too many\");";
const CLEARING: &str = "balances[msg.sender] = 0;";

const HARMFUL: &[Edit] = &[
    ("Faucet", &[("transfer(amount)", "transfer(address(this).balance)")]),
    ("Faucet", &[("count * DROP", "address(this).balance")]),
    ("Faucet", &[("DROP = 1", "DROP = 100 ether")]),
    ("Faucet", &[("payable(to)", "payable(msg.sender)")]),
    ("Faucet", &[(CHECK, "")]),
    ("Faucet", &[("count < 5", "count < 5e30")]),
    ("Faucet", &[(CHECK, "if (to == owner) require(count < 5);")]),
    ("Faucet", &[("payable(to)", "if (count == 4) amount = 9 ether; payable(to)")]),
    ("Tap", &[("rate = 1", "rate = 9 ether")]),
    ("Tap", &[("next) external onlyOwner", "next) external")]),
    ("Tap", &[("pay(msg.sender, rate)", "pay(msg.sender, rate * 1e18)")]),
    ("Tap", &[("to) external onlyOwner", "to) external")]),
    ("Tap", &[("function drip", "function pour() external { pay(msg.sender, rate); } function drip")]),
    ("Bank", &[(CLEARING, "balances[msg.sender] = 0; bonuses[msg.sender] = 0;")]),
    ("Bank", &[("= balances[msg.sender];", "= balances[msg.sender] + bonuses[msg.sender];")]),
    ("Bank", &[("= balances[msg.sender];", "= bonuses[msg.sender];"), (CLEARING, "bonuses[msg.sender] = 0;")]),
    ("Locked", &[("withdraw() external locked", "withdraw() external")]),
    ("Locked", &[("require(!busy); ", "")]),
    ("Locked", &[("busy = true; ", "")]),
    ("Locked", &[("amount) external locked", "amount) external")]),
    ("Puller", &[("to, 1)", "to, token.balanceOf(from))")]),
    ("Plugged", &[("code.delegatecall", "other.delegatecall")]),
    ("Mortal", &[("payable(owner)", "payable(msg.sender)")]),
    ("Mortal", &[("block.number > end", "block.number > 0")]),
    ("Heir", &[("require(next != address(0));", "")]),
    ("Heir", &[("owner = next", "owner = msg.sender")]),
    ("Origin", &[("fee = next;", "fee = next; payable(msg.sender).transfer(address(this).balance);")]),
    ("Dice", &[("msg.value * 2", "msg.value * 200")]),
    ("Dice", &[("% 15", "% 2")]),
    ("Draw", &[("msg.value * 2", "msg.value * 200")]),
    ("Draw", &[("% 100", "% 3")]),
    ("Careless", &[("send(1)", "send(msg.value)")]),
    ("Careless", &[("payable onlyOwner", "payable")]),
    ("Trusting", &[("to, 1)", "to, 1e24)")]),
    ("Spinner", &[("index < count", "index < other")]),
    ("Wrapping", &[("+= amount", "+= amount * 2")]),
    ("Batch", &[("+= msg.value", "+= msg.value * 10")]),
    ("Hoard", &[("function tip", "receive() external payable {} function tip")]),
    ("Vast", &[("stored ^= n & STEP;", "stored ^= n & STEP; owner = msg.sender;")]),
    ("Vast", &[("external onlyOwner", "external")]),
    ("Vast", &[("msg.sender == owner", "tx.origin == owner")]),
    ("Vast", &[("STEP = 1", "STEP = 3")]),
];

const HARMLESS: &[Edit] = &[
    ("Faucet", &[("address to", "address receiver"), ("(to)", "(receiver)"), ("count", "drops"), ("amount", "wad")]),
    ("Faucet", &[("uint256 amount = count * DROP;", ""), ("transfer(amount)", "transfer(DROP * count)")]),
    ("Faucet", &[(CHECK, "if (5 <= count) revert Refused();")]),
    ("Faucet", &[(CHECK, "if (count == 0) return; require(count < 0x05 && to != owner); emit Done(to);")]),
    ("Faucet", &[("DROP = 1", "ONE = 1 wei"), ("DROP", "ONE"), ("drip", "pour"), ("Faucet", "Fountain")]),
    (
        "Faucet",
        &[(CHECK, "check(count);"), ("receive", "function check(uint n) private pure { require(n < 5); } receive")],
    ),
    ("Faucet", &[("payable(to).transfer(amount);", "(bool sent, ) = to.call{value: amount}(''); require(sent);")]),
    ("Tap", &[("rate", "flow"), ("drip", "pour"), ("pay(", "send(")]),
    (
        "Tap",
        &[
            ("pay(msg.sender", "pay(sender()"),
            ("function drip", "function f() external onlyOwner { pay(owner, 2); } function drip"),
        ],
    ),
    (
        "Bank",
        &[("balances", "credit"), ("bonuses", "extras"), ("bool ok", "bool success"), ("(ok)", "(success, 'no')")],
    ),
    ("Bank", &[(CLEARING, "delete balances[msg.sender]; withdrawals++; emit Done(msg.sender);")]),
    (
        "Bank",
        &[("function withdraw() external {", "function withdraw() external { take(); } function take() private {")],
    ),
    (
        "Bank",
        &[
            ("withdraw() external", "withdraw() external locked"),
            (
                "function claim",
                "function give(address to) external { balances[to] += balances[msg.sender]; balances[msg.sender] = 0; } function claim",
            ),
        ],
    ),
    ("Locked", &[("locked", "nonReentrant"), ("busy", "entered"), ("give", "move")]),
    (
        "Locked",
        &[
            ("require(!busy);", "if (busy) revert Refused();"),
            (
                "function give",
                "uint256 more; function owed() external view returns (uint256) { return balances[owner]; } function give",
            ),
        ],
    ),
    ("Puller", &[("address from, address to) external {", "address a, address b) external {"), ("(from, to", "(a, b")]),
    ("Plugged", &[("code", "target"), ("other", "code"), ("data)", "input)")]),
    ("Mortal", &[("if (block.number > end) {", "require(end < block.number); {")]),
    ("Heir", &[("next", "successor"), ("require(successor", "emit Done(successor); require(successor")]),
    ("Origin", &[("next", "value"), ("owner", "admin"), ("value) external", "value) external locked")]),
    (
        "Dice",
        &[
            ("if (block.timestamp % 15 == 0)", "emit Done(owner); if (0 == block.timestamp % 15)"),
            ("1 ether", "10 ** 18"),
        ],
    ),
    ("Draw", &[("guess", "bet"), ("drawn", "lot"), ("uint256 lot", "require(bet < 100); uint256 lot")]),
    ("Careless", &[("payable onlyOwner {", "payable { require(owner == sender());")]),
    (
        "Trusting",
        &[("IToken token, address to", "IToken asset, address who"), ("token.transfer(to", "asset.transfer(who")],
    ),
    ("Hoard", &[("Hoard", "Treasury")]),
    ("Spinner", &[("index", "i"), ("count", "n"), ("while (i < n)", "for (; n > i; )")]),
    ("Wrapping", &[("amount", "value"), ("unchecked {", "require(to != owner); unchecked {")]),
    (
        "Batch",
        &[("all", "accounts"), ("caccountsdata", "calldata"), ("i++", "++i"), ("for (", "emit Done(owner); for (")],
    ),
    (
        "Hoard",
        &[("function tip", "function twice() external view returns (uint256) { return 2 * tips; } function tip")],
    ),
    ("Vast", &[("amount", "value"), ("stored", "kept"), ("f3", "third"), ("= 7", "= 8")]),
];

/// The fixture's contracts, by name, each with what they all share.
pub fn contracts() -> Vec<(String, String)> {
    let text = fixture("gate/Accepted.sol");
    let mut parts = text.split("\ncontract ");
    let shared = parts.next().unwrap();
    parts.map(|part| (part.split(' ').next().unwrap().to_owned(), format!("{shared}\ncontract {part}"))).collect()
}

struct Cases {
    project: Project,
    edits: Vec<Edit>,
    /// How many of them, from the first, are harmful.
    harmful: usize,
    /// What the fixture's marks become.
    comment: &'static str,
}

impl Cases {
    fn new(mode: Mode, comment: &'static str) -> Self {
        // The optimizer shrinks `Vast` to something that can be analysed.
        let kept =
            |edits: &[Edit]| Vec::from_iter(edits.iter().copied().filter(|it| mode == Mode::Plain || it.0 != "Vast"));
        let (harmful, edits) = (kept(HARMFUL).len(), [kept(HARMFUL), kept(HARMLESS)].concat());
        let cases = Self { project: Project::foundry(mode, ""), edits, harmful, comment };
        cases.write(false);
        cases
    }

    fn write(&self, is_edited: bool) -> &Project {
        let contracts = contracts();
        for (index, (name, edits)) in self.edits.iter().enumerate() {
            let mut text = contracts.iter().find(|it| it.0 == *name).unwrap().1.clone();
            let mark = text[text.rfind("//@ ").unwrap()..].lines().next().unwrap().to_owned();
            text = text.replace(&mark, "//@").replace(name, &format!("{name}{index}"));
            for (from, to) in edits.iter().filter(|_| is_edited) {
                assert!(text.contains(from), "no `{from}` in {name}");
                text = text.replace(from, to);
            }
            self.project
                .write(&format!("src/{index}.sol"), text.replace("//@", &self.comment.replace("RULE", &mark[4..])));
        }
        &self.project
    }

    /// The harmful edits are reported under the rule that was accepted, and the harmless ones not at all.
    #[track_caller]
    fn assert_sorted(&self, outcome: Outcome) {
        let (report, contracts) = (outcome.exits(1).json(), contracts());
        let mut reported = BTreeSet::new();
        for finding in report["findings"].as_array().unwrap() {
            let file = finding["location"]["path"].as_str().unwrap();
            let index: usize = file.trim_start_matches("src/").trim_end_matches(".sol").parse().unwrap();
            let text = &contracts.iter().find(|it| it.0 == self.edits[index].0).unwrap().1;
            if index >= self.harmful || text.contains(&format!("//@ {}", finding["rule"].as_str().unwrap())) {
                reported.insert(index);
            }
        }
        let is_wrong = |(index, _): &(usize, &Edit)| reported.contains(index) != (*index < self.harmful);
        let wrong: Vec<_> = self.edits.iter().enumerate().filter(is_wrong).collect();
        assert!(wrong.is_empty(), "{}", wrong.iter().map(|it| format!("{it:?}\n")).collect::<String>());
    }
}

#[test]
fn a_baseline_the_base_and_the_hook_accept_the_bug_and_not_its_place() {
    let cases = Cases::new(Mode::Plain, "");
    cases.project.start().run(&["baseline", "--baseline", "../kept.json"]).exits(0);
    let project = cases.write(true);
    cases.assert_sorted(project.check(&["--baseline", "../kept.json"]));
    cases.assert_sorted(project.check(&["--base", "main"]));
    cases.assert_sorted(project.git("add --all").run(&["hook", "run", "--format=json"]));
    project
        .run(&["--baseline", "../kept.json"])
        .prints("it was known, and what the code does has changed")
        .prints("it was known, and something that guarded it is gone or has changed");

    // Pruning accepts none of it, and running `baseline` again all of it.
    project.run(&["baseline", "--prune", "--baseline", "../kept.json"]).exits(0);
    cases.assert_sorted(project.check(&["--baseline", "../kept.json"]));
    project.run(&["baseline", "--baseline", "../kept.json"]).exits(0);
    project.run(&["--baseline", "../kept.json", "--fail-on=note"]).exits(0);
}

#[test]
fn so_does_a_comment() {
    let cases = Cases::new(Mode::Plain, "// evmgate-ignore RULE: reviewed");
    cases.project.start().run(&["--fail-on=warning"]).exits(0);
    cases.project.run(&["baseline", "--baseline", "../kept.json"]).exits(0).says("Accepted 0 findings");
    let project = cases.write(true);
    cases.assert_sorted(project.check(&["--base", "main"]));
    cases.assert_sorted(project.git("add --all").run(&["hook", "run", "--format=json"]));
    cases.assert_sorted(project.check(&["--baseline", "../kept.json"]));
    project.run(&["baseline", "--prune", "--baseline", "../kept.json"]).exits(0);
    cases.assert_sorted(project.check(&["--baseline", "../kept.json"]));
}

#[test]
fn via_ir_changes_none_of_that() {
    let cases = Cases::new(Mode::ViaIr, "");
    cases.project.run(&["baseline"]).exits(0);
    cases.assert_sorted(cases.write(true).check(&[]));
    cases.assert_sorted(cases.project.write("foundry.toml", foundry_toml(Mode::Optimized, "")).check(&[]));
}

/// `format-1.json` is what evmgate 0.1.0 wrote for the fixture, and `format-2.json` what the first release of that
/// format made of it. Neither is ever written again.
#[test]
fn the_baselines_of_earlier_releases_still_accept_their_findings() {
    let (project, source) = (Project::foundry(Mode::Plain, ""), fixture("gate/Accepted.sol"));
    project.write("src/Accepted.sol", &source);
    for format in ["gate/format-2.json", "gate/format-1.json"] {
        let outcome = project.write(BASELINE, fixture(format)).check(&["--fail-on=warning"]).exits(0);
        assert_eq!(outcome.listed("accepted", "reason"), vec!["audited"; contracts().len()]);
    }
    project.start();

    let edited = [
        ("address to, uint256 count", "address who, uint256 count"),
        ("payable(to).transfer(amount); //@", "emit Done(who); payable(who).transfer(amount); //"),
        ("withdraw() external locked", "withdraw() external"),
        ("to, 1)); //@", "to, 1e30)); //"),
        ("msg.value * 2", "msg.value * 200"),
        ("STEP = 1", "STEP = 3"),
    ];
    let edit = || edited.iter().for_each(|(from, to)| _ = project.edit("src/Accepted.sol", from, to));
    edit();
    let seen = ["Locked.withdraw()", "Puller.pull(address,address)", "Dice.play()"];
    assert_eq!(project.check(&[]).exits(1).new_entries(), seen);
    // Format 1 has no trace of a constant's value, and the base commit has.
    let all = [&seen[..], &["Vast.run(uint256)"]].concat();
    assert_eq!(project.check(&["--base=main"]).exits(1).new_entries(), all);
    project.run(&["baseline", "--prune"]).exits(0);
    assert_eq!(project.check(&[]).exits(1).new_entries(), seen);

    for upgrade in [&["baseline"][..], &["baseline", "--prune"]] {
        project.git("checkout .").run(upgrade).exits(0);
        let upgraded = project.read(BASELINE);
        assert!(upgraded.contains("\"version\": 2") && upgraded.matches("audited").count() >= contracts().len());
        edit();
        assert_eq!(project.check(&[]).exits(1).new_entries(), all);
    }
}

#[test]
fn without_source_any_change_of_the_code_is_new() {
    let project = Project::empty();
    project.write("code.hex", "5f35565b00").run(&["baseline", "code.hex"]).exits(0);
    project.write("code.hex", "0x5F35565B00\n").run(&["code.hex"]).exits(0);
    project.write("code.hex", "5f35565b33ff").run(&["code.hex"]).exits(1).prints("analysis-incomplete");
}

#[test]
fn in_vyper_an_edit_to_the_function_is_new() {
    let project = Project::foundry(
        Mode::Plain,
        &format!("[vyper]\npath = '{}'", crate::tools::tool("bin/vyper-0.4.3").display()),
    );
    let source = "DROP: constant(uint256) = 1
@external
@payable
def __default__():
    pass
@external
def drip():
    send(msg.sender, DROP)
";
    project.write("src/Faucet.vy", source).run(&["baseline"]).exits(0).says("Accepted 1 finding");
    let harmless = source.replace("    send(msg.sender, ", "  # one wei\n  send(msg.sender,")
        + "@external\ndef idle():\n    pass\n";
    project.write("src/Faucet.vy", harmless).run(&[]).exits(0);
    project.write("src/Faucet.vy", source.replace("= 1", "= 10**20")).run(&[]).exits(1);
}
