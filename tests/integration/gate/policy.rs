//! Settings, and comments that set findings aside.

use crate::inputs::example_code;
use crate::project::{Project, vault};
use crate::tools::Mode;

#[test]
fn levels_and_thresholds_by_rule_and_path() {
    let (project, code) = (Project::empty(), example_code("deployedBytecode"));
    project.write("new/a.hex", &code).write("old/a.hex", &code);
    let levels = |settings: &str, status: i32| {
        project.write("evmgate.toml", settings).check(&[]).exits(status).listed("findings", "level")
    };
    let old = "[[overrides]]\npaths = ['old']\n";
    assert_eq!(levels(&format!("{old}rules = {{ reentrancy = 'warning' }}"), 1), ["error", "warning"]);
    assert_eq!(levels(&format!("[rules]\nreentrancy = 'off'\n{old}rules.reentrancy = 'warning'"), 0), ["warning"]);
    assert_eq!(
        levels("\u{feff}fail-on = 'warning'\r\n[rules]\r\nreentrancy = 'warning'\r\n'absent/rule' = 'off'", 1).len(),
        2
    );
    project.check(&["--fail-on", "error"]).exits(0);
    let score = project.check(&[]).json()["findings"][0]["scores"]["graph"].as_f64().unwrap();
    assert_eq!(
        levels(&format!("min-level = 'note'\n[thresholds]\nreentrancy = {}", score / 2.0), 1),
        ["error", "error"]
    );
    let best = project.check(&[]).json()["findings"][0]["scores"]
        .as_object()
        .unwrap()
        .values()
        .all(|it| it.as_f64() < Some(1.0));
    let expected = if best { (0, "note") } else { (1, "error") };
    assert_eq!(levels("min-level = 'note'\n[thresholds]\nreentrancy = 1", expected.0), [expected.1; 2]);
}

#[test]
fn a_typo_is_refused_at_its_line_before_any_build() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/Vault.sol", vault("Vault", true));
    let cases = [
        ("# ours\nexlude = []", "line 2", "did you mean `exclude`?"),
        ("fail_on = 'error'", "line 1", "did you mean `fail-on`?"),
        ("[rules]\n\nreentrency = 'off'", "line 3", "did you mean `reentrancy`?"),
        ("[rules]\nreentrancy = 'warn'", "line 2", "did you mean `warning`?"),
        ("[[overrides]]\npath = ['a']", "line 2", "did you mean `paths`?"),
        ("[thresholds]\nreentrancy = 80", "line 2", "from 0 to 1"),
        ("exclude = [\n'a',\n'[b']", "line 3", "unclosed"),
    ];
    for (settings, line, help) in cases {
        assert_eq!(
            project
                .write("evmgate.toml", settings)
                .run(&[])
                .exits(2)
                .says("evmgate.toml")
                .says(line)
                .says(help)
                .builds(),
            0
        );
    }
    project.remove("evmgate.toml");
    assert_eq!(project.run(&["--rule", "reentrance"]).exits(2).says("did you mean `reentrancy`?").builds(), 0);
}

#[test]
fn comments_cover_what_they_name_and_idle_ones_are_reported() {
    const CALL: &str = "(bool ok, )";
    let cases = [
        ("Above", CALL, "// evmgate-ignore reentrancy: trusted\n// more\n(bool ok, )", true),
        ("Beside", "(\"\");", "(\"\"); // evmgate-ignore infinite-loop, reentrancy: trusted", true),
        ("Block", CALL, "/* evmgate-ignore reentrancy: trusted */ (bool ok, ) =\n_", true),
        ("Far", "uint256 amount", "// evmgate-ignore reentrancy: trusted\nuint256 amount", false),
        ("InString", CALL, "bytes('// evmgate-ignore reentrancy: trusted');\n(bool ok, )", false),
        ("NoReason", CALL, "// evmgate-ignore reentrancy\n(bool ok, )", false),
        ("SlitherCall", CALL, "// slither-disable-next-line timestamp,reentrancy-eth\n(bool ok, )", true),
        (
            "SlitherEnded",
            "contract",
            "// slither-disable-start reentrancy-eth\n// slither-disable-end reentrancy-eth\ncontract",
            false,
        ),
        ("SlitherEvents", CALL, "// slither-disable-next-line reentrancy-events\n(bool ok, )", false),
        (
            "SlitherHeader",
            "function withdraw",
            "//slither-disable-next-line reentrancy-no-eth\nfunction withdraw",
            true,
        ),
        ("SlitherRegion", "contract", "// slither-disable-start all\ncontract", true),
        ("Typo", CALL, "// evmgate-ignore reentrency: trusted\n(bool ok, )", false),
    ];
    let project = Project::foundry(Mode::Plain, "");
    for (name, from, to, _) in cases {
        project.write(
            &format!("src/{name}.sol"),
            vault(name, true).replace(from, to).replace("_ =", "").replace('\n', "\r\n"),
        );
    }
    let outcome = project.check(&[]).exits(1);
    let open: Vec<_> = cases.iter().filter(|case| !case.3).map(|case| format!("{}.withdraw()", case.0)).collect();
    assert_eq!(outcome.new_entries(), open);
    assert_eq!(
        outcome.listed("notices", "path"),
        ["src/Beside.sol", "src/Far.sol", "src/NoReason.sol", "src/Typo.sol"]
    );
    project.run(&[]).prints("src/Far.sol:8").prints("is unused").prints("did you mean `reentrancy`?");
    assert_eq!(
        project.write("evmgate.toml", "slither-comments = false").check(&[]).new_entries().len(),
        open.len() + 3
    );
}

#[test]
fn the_detectors_files_may_not_lead_out_of_the_project() {
    let project = Project::empty();
    project.write("code.hex", example_code("deployedBytecode")).write(".evmgate/sample/own", "").write("../secret", "");
    project.run(&["code.hex"]).exits(1);
    std::os::unix::fs::symlink("../../../secret", project.root.join(".evmgate/sample/link")).unwrap();
    project.run(&["code.hex"]).exits(2).says("leads out of the project");
}
