//! What the analysis does not know never counts as safe: a flaw is found however much stands before it, and code that
//! cannot be followed fails the check.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::inputs::example_code;
use crate::plugins::with_c_plugin;
use crate::project::Project;
use crate::tools::{Mode, Outcome, SOLC, compile, evmgate, fixture, repository};

const PAY: &str = r#"function pay(address to, uint n) private { (bool ok,) = to.call{value: n}(""); require(ok); }"#;

/// `part` for each number below `count`, which stands in for every `#`.
fn times(count: usize, part: &str) -> String {
    (0..count).map(|number| part.replace('#', &number.to_string())).collect()
}

/// Each contract that has an error, with that error's rule.
fn errors(contracts: &[(&str, String)]) -> BTreeSet<(String, String)> {
    let source: String = contracts.iter().map(|(name, body)| format!("contract {name} {{ {body} }}\n")).collect();
    let folder = Project::empty();
    for (name, artifact) in compile(&source, SOLC, Mode::Optimized).as_object().unwrap() {
        assert!(artifact["evm"]["deployedBytecode"]["object"].as_str().unwrap().len() <= 2 * 24_576, "{name}");
        folder.write(&format!("{name}.json"), artifact.to_string());
    }
    let outcome = folder.check(&["--fail-on", "never"]).exits(0);
    assert_eq!(outcome.checked().len(), contracts.len());
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let report = outcome.json();
    let errors = report["findings"].as_array().unwrap().iter().filter(|it| it["level"] == "error");
    errors.map(|it| (text(&it["entry_points"][0]["contract"]), text(&it["rule"]))).collect()
}

#[test]
fn a_flaw_is_found_behind_any_amount_of_harmless_code() {
    let (counters, books) = (times(80, "uint v#;"), "mapping(address => uint) owed;");
    let cases = [
        ("LateWrites", "reentrancy", format!(
            "{PAY}{counters}{books} function f() external {{ pay(msg.sender, owed[msg.sender]); {} owed[msg.sender] = 0; }}",
            times(80, "v# += 1;"),
        )),
        ("InlinedCalls", "reentrancy", format!(
            "{PAY}{books} uint total; function f() external {{ total += 1; {} uint n = owed[msg.sender]; pay(msg.sender, n); owed[msg.sender] = 0; }}",
            times(60, "pay(msg.sender, 0 * #);"),
        )),
                ("DeepKey", "reentrancy", format!(
            "{PAY} mapping(uint => uint) next; mapping(uint => bool) done;
                function key() private view returns (uint k) {{ k = uint160(msg.sender); {} }}
                function f() external {{ require(!done[key()]); pay(msg.sender, 1 ether); done[key()] = true; }}",
            times(8, "k = next[k];"),
        )),
        ("ManyReads", "unprotected-privilege", format!(
            "address chief; uint fee; function set(address a) external {{ chief = a; }} {}
            fallback() external {{ require(msg.sender == chief); fee = 1; }}",
            times(40, "function g#() external view returns (uint) { return uint160(chief) + #; }"),
        )),
        ("ManyWrites", "tx-origin", format!(
            "{counters} address chief = msg.sender; uint fee;
            function f(uint n) external {{ {} if (tx.origin == chief) fee = n; }}",
            times(40, "v# = n;"),
        )),
        ("ManyForks", "timestamp-dependence", format!(
            "{PAY} event Drawn(uint n); function f() external {{
                uint n = uint(keccak256(abi.encode(block.timestamp))) % 1000; {} if (n == 999) pay(address(1), 1 ether); }}",
            times(150, "if (n == #) emit Drawn(#);"),
        )),
        ("ReadBacks", "weak-randomness", format!(
            "{PAY} mapping(uint => uint) held; function f(uint k) external {{
                held[0] = block.prevrandao % 10; {} pay(address(1), held[10]); }}",
            times(10, "pay(address(2), 0); held[# + 1] = held[#];"),
        )),
        ("SecondDraw", "timestamp-dependence", format!(
            "{PAY} event Drawn(uint n); function f() external {{
                uint seed = uint(keccak256(abi.encode(block.timestamp))); emit Drawn(seed % 7); if (seed % 11 == 0) pay(address(1), 1 ether); }}"
        )),
        ("InlinedSums", "integer-overflow", format!(
            "{books} function sum(uint a, uint b) private pure returns (uint) {{ require(a != 0); unchecked {{ return a + b; }} }}
                function f(uint small, uint a, uint b) external {{ require(small < 100); {} owed[msg.sender] = sum(a, b); }}",
            times(20, "owed[address(#)] = sum(small, # + 1);"),
        )),
        ("LongComputation", "integer-overflow", format!(
            "{books} function f(uint n, uint m) external {{ {} unchecked {{ owed[msg.sender] = n * m; }} }}",
            times(70, "n = n / 1 + # + 1;"),
        )),
        ("ManyChecks", "integer-overflow", format!(
            "{books} function f(uint n, uint m) external {{ {} unchecked {{ owed[msg.sender] = n * m; }} }}",
            times(40, "require(n > 1000 * #, \"#\");"),
        )),
    ];
    let found = errors(&cases.each_ref().map(|(name, _, body)| (*name, body.clone())));
    let missed = cases.iter().filter(|(name, rule, _)| !found.contains(&(name.to_string(), rule.to_string())));
    assert_eq!(missed.map(|case| case.0).collect::<Vec<_>>(), [""; 0], "{found:?}");
}

#[test]
fn an_endless_loop_is_found_behind_any_amount_of_harmless_code() {
    let count = "function count(uint n, uint step) private pure returns (uint i) { while (i < n) i += step; }";
    let source = format!(
        "contract Copies {{ {count} uint t; function f(uint n, uint step) external {{ {} t += count(n, step); }} }}
        contract GuardedCopies {{ {count} uint t; function f(uint n, uint step) external {{ require(step > 0); {} }} }}
        contract LongBody {{ uint t; function f(uint n, uint step) external {{
            for (uint i; i < n; i += step) {{ for (uint j; j < 5000; j++) t += j; }} }} }}
        contract LongLead {{ uint t; function f(uint n, uint step) external {{
            uint k; for (uint j; j < 5000; j++) k += j; uint i; while (i < n + k) i += step; t = i; }} }}
        contract LateStall {{ uint t; function f() external {{ uint i; while (i < 2000) {{ if (i == 1500) continue; i++; }} t = i; }} }}",
        times(40, "t += count(n, 1 + #);"),
        times(40, "t += count(n + #, step);"),
    );
    let folder = Project::empty();
    let contracts = compile(&source, SOLC, Mode::Optimized);
    contracts
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, it)| _ = folder.write(&format!("{name}.json"), it.to_string()));
    let places = folder.check(&["--rule", "infinite-loop"]).places();
    assert_eq!(places, ["Copies.json:1:1", "LateStall.json:1:1", "LongBody.json:1:1", "LongLead.json:1:1"]);
}

#[test]
fn a_call_that_the_optimizer_shares_between_branches_keeps_each_ones_input() {
    let source = "interface Token {
            function transfer(address to, uint n) external returns (bool);
            function transferFrom(address from, address to, uint n) external returns (bool); }
        contract Mover { Token token; function f(bool pulls, address from, uint n) external {
            if (pulls) token.transferFrom(from, msg.sender, n); else token.transfer(address(1), 1); } }";
    let folder = Project::empty();
    folder.write("Mover.json", compile(source, SOLC, Mode::Optimized)["Mover"].to_string());
    folder.check(&["--rule", "arbitrary-transfer-from"]).exits(1).prints("arbitrary-transfer-from");
}

#[test]
fn a_function_pointer_from_the_caller_is_not_taken_for_one_of_the_codes_own() {
    let source = "contract Steered { function skip(uint) internal {}
        function f(uint place) external { function(uint) internal run = skip; assembly { run := place } run(1); } }";
    for mode in [Mode::Plain, Mode::Optimized] {
        let folder = Project::empty();
        folder.write("Steered.json", compile(source, SOLC, mode)["Steered"].to_string());
        assert_eq!(folder.check(&[]).exits(1).listed("findings", "rule"), ["analysis-incomplete"]);
    }
}

#[test]
fn large_ordinary_contracts_are_analysed_in_full() {
    let lock = "uint gate = 1; modifier locked() { require(gate == 1); gate = 2; _; gate = 1; }";
    let root = "function root(uint y) private pure returns (uint z) {
        z = y; uint x = y / 2 + 1; while (x < z) { z = x; x = (y / x + x) / 2; } }";
    let contracts = [
        ("Payouts", format!(
            "{PAY}{lock} mapping(uint => mapping(address => uint)) public owed;
            function settle(uint k) private {{ uint n = owed[k][msg.sender]; owed[k][msg.sender] = 0; pay(msg.sender, n); }}
            function f() external locked {{ {} }}",
            times(300, "settle(#);"),
        )),
        ("Roots", format!("{root} uint t; function f(uint y) external {{ {} }}", times(200, "t += root(y + #);"))),
        // The lock is the last of many constants that are stored.
        ("LateLock", format!(
            "{PAY}{lock}{} mapping(address => uint) owed; function f() external {{ {} g(); }}
            function g() private locked {{ pay(msg.sender, owed[msg.sender]); owed[msg.sender] = 0; }}",
            times(100, "uint v#;"),
            times(100, "v# = 7;"),
        )),
        // Commands in a loop, each with loops and unchecked arithmetic of its own.
        ("Router", format!(
            "uint t; function run(uint[] calldata commands, uint[] calldata words) external {{
                for (uint i; i < commands.length; i++) {{ uint command = commands[i]; {} revert(); }} }}",
            times(60, "if (command == #) { for (uint j; j < words.length; j++) {
                uint word = words[j]; require(word < 1e18); unchecked { t += word * (# + 3); } } continue; }"),
        )),
        ("Mutual", "uint t; function f(uint n) external { even(n); }
            function even(uint n) private { t += 1; if (n > 0) odd(n - 1); }
            function odd(uint n) private { t += 2; if (n > 0) even(n - 1); }".to_owned()),
    ];
    assert_eq!(errors(&contracts), BTreeSet::new());
}

fn check_hex(code: &str) -> Outcome {
    Outcome::of(evmgate(&repository("")).args(["-", "--format", "json", "--detector", "flow"]), code)
}

#[test]
fn the_code_after_a_new_opcode_is_checked() {
    let pushes = "5f".repeat(17);
    // SLOTNUM and CLZ. Then the caller is fetched from under 17 items by DUPN 18, by SWAPN 17, and by EXCHANGE 1, 17.
    for start in [
        "4b5033".to_owned(),
        "341e5033".to_owned(),
        format!("33{pushes}e681"),
        format!("33{pushes}e780"),
        format!("33{pushes}e84f50"),
    ] {
        let code = format!("{start}ff");
        assert_eq!(check_hex(&code).exits(1).json()["findings"][0]["rule"], "unprotected-selfdestruct", "{code}");
        Outcome::of(evmgate(&repository("")).args(["graph", "-"]), &code).exits(0).prints("selfdestruct(msg.sender)");
    }
}

#[test]
fn an_unknown_opcode_fails_the_check_only_where_it_can_run() {
    for code in ["0c33ff", "34600557005bc033ff"] {
        let report = check_hex(code).exits(1).json();
        assert_eq!(report["findings"][0]["rule"], "analysis-incomplete");
        assert!(report["findings"][0]["message"].as_str().unwrap().contains("the opcode 0x"), "{report}");
    }
    // Data after STOP and after INVALID, a push's operand, a branch that is never taken, a jump to no destination, and
    // DUPN with a second byte that no fork allows.
    for code in ["000c33ff", "fe5b0c33ff", "610c0c00", "5f600557005b0c", "6003560c", "e65b33ff"] {
        check_hex(code).exits(0);
    }
}

#[test]
fn no_vote_lowers_an_error() {
    // Two reports of one write: an error, and a far surer vote against it.
    let against = "MISBEHAVE=if (access->stored == EVMGATE_NONE) continue; finding.certainty = 1; \
        finding.level = EVMGATE_LEVEL_ERROR; host->report(host->context, &finding); \
        finding.certainty = 9; finding.level = EVMGATE_LEVEL_DISMISSED";
    let lowered = "MISBEHAVE=finding.certainty = 9; finding.facts = EVMGATE_LEVEL_ERROR";
    for folder in [against, lowered].map(with_c_plugin) {
        folder.check(&["code.hex", "--plugin", "sample.so", "--detector", "sample"]).exits(1).says("2 errors");
    }
}

#[test]
fn a_plugin_sees_all_of_a_large_folder() {
    // At each vault, the first file and the last, the plugin wants to count every contract and to lift both ends.
    let folder = with_c_plugin(
        "MISBEHAVE=EvmgateText name; size_t count = 0; \
        while (host->contract_name(host->context, count, &name) == EVMGATE_STATUS_OK) count++; \
        if (count != 4202 || code_size(host, 0) < 100 || code_size(host, 1) != 3 || code_size(host, count - 1) < 100) \
        return EVMGATE_STATUS_FAILED",
    );
    (1..=4200).for_each(|number| _ = folder.write(&format!("{number:04}.hex"), "5f5ffd"));
    folder.write("0000.hex", example_code("deployedBytecode"));
    let places = folder.check(&["--plugin", "sample.so", "--detector", "sample"]).exits(0).places();
    assert_eq!(places, ["0000.hex:1:1", "0000.hex:1:1", "code.hex:1:1", "code.hex:1:1"]);
}

#[test]
fn a_catalogue_from_the_first_lifter_still_matches_code_whose_inputs_that_lost() {
    let flawed = fixture("rules/Doubt.sol");
    let check = "require(msg.sender == address(0xa11ce00000000000000000000001234));";
    let fixed = flawed.replace(") external {", &format!(") external {{ {check}"));
    for (name, mode, id) in
        [("ClosesAfterCallback", Mode::ViaIr, "(CLOSE)"), ("ApprovesInLoop", Mode::Optimized, "(PULL)")]
    {
        let folder = Project::empty();
        folder.write(".evmgate/clones/catalogue.json", fixture("clones/first-lifter.json"));
        folder.write("flawed.json", compile(&flawed, SOLC, mode)[name].to_string());
        folder.write("fixed.json", compile(&fixed, SOLC, mode)[name].to_string());
        let outcome = folder.check(&["flawed.json", "fixed.json", "--rule", "vulnerable-clone"]).exits(1).prints(id);
        assert_eq!(outcome.places(), ["flawed.json:1:1"]);
    }
}
