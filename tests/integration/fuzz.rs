//! Seeded damage to each kind of input. `EVMGATE_FUZZ_FACTOR` multiplies the rounds.

use alloy_primitives::{hex, keccak256};
use serde_json::Value;

use crate::inputs::example_code;
use crate::project::Project;
use crate::tools::Outcome;

const ARTIFACT: &str = "out/Vault.sol/Vault.json";
const SOURCE: &str = "src/Vault.sol";
const BASELINE: &str = ".evmgate-baseline.json";

fn seeds(rounds: u32) -> impl Iterator<Item = Noise> {
    let factor: u32 = std::env::var("EVMGATE_FUZZ_FACTOR").map_or(1, |text| text.parse().unwrap());
    (0..rounds * factor).map(|seed| Noise(seed, 0))
}

/// A seed, and how many numbers it has given.
struct Noise(u32, u32);

impl Noise {
    fn below(&mut self, limit: usize) -> usize {
        self.1 += 1;
        let hash = keccak256([self.0.to_be_bytes(), self.1.to_be_bytes()].concat());
        u32::from_be_bytes(hash[..4].try_into().unwrap()) as usize % limit
    }

    fn pick<Item: Clone>(&mut self, items: &[Item]) -> Item {
        items[self.below(items.len())].clone()
    }

    /// Puts some of the pieces into the text, each perhaps in place of what was there.
    fn splice(&mut self, text: &str, pieces: &[&str]) -> String {
        let mut text = text.to_owned();
        for _ in 0..=self.below(8) {
            let start = text.floor_char_boundary(self.below(text.len() + 1));
            let end = text.floor_char_boundary(start + self.pick(&[0, 0, 1, 3, 30]));
            text.replace_range(start..end, self.pick(pieces));
        }
        text
    }

    /// Replaces one value, at any depth.
    fn spoil(&mut self, value: &mut Value) {
        let mut inner: Vec<&mut Value> = match value {
            Value::Array(items) => items.iter_mut().collect(),
            Value::Object(fields) => fields.values_mut().collect(),
            _ => Vec::new(),
        };
        if !inner.is_empty() && self.below(8) > 0 {
            let chosen = inner.swap_remove(self.below(inner.len()));
            return self.spoil(chosen);
        }
        let others = r#"[null, -1, 0, 4294967295, 1e99, "", "0x", "..", "é\u001b(.", [], [{}], {}, {"": {"": [{"start": 4294967295}]}}]"#;
        *value = self.pick(&serde_json::from_str::<Vec<Value>>(others).unwrap());
    }
}

#[track_caller]
fn check(project: &Project, noise: &mut Noise) -> Outcome {
    let format = noise.pick(&["text", "sarif", "json", "github", "markdown", "gitlab"]);
    let outcome = project.run(&["--no-build", "--no-cache", "--min-level", "note", "--format", format]);
    assert!(outcome.status <= 2 && !outcome.stderr.contains("panicked"), "seed {}: {}", noise.0, outcome.stderr);
    outcome
}

#[test]
fn damaged_code_crashes_no_detector() {
    let (folder, code) = (Project::empty(), hex::decode(example_code("deployedBytecode")).unwrap());
    for mut noise in seeds(1500) {
        let mut damaged = code.clone();
        (0..=noise.below(6)).for_each(|_| damaged[1 + noise.below(code.len() - 1)] = noise.below(256) as u8);
        folder.write(&format!("{}.hex", noise.0), hex::encode(damaged));
    }
    let outcome = folder.check(&["--fail-on", "never", "--min-level", "note", "--no-cache"]).exits(0);
    assert_eq!(outcome.checked().len(), seeds(1500).count());
}

#[test]
fn no_source_map_hides_the_bug() {
    let project = Project::example();
    let whole: Value = serde_json::from_str(&project.read(ARTIFACT)).unwrap();
    for mut noise in seeds(60) {
        let mut artifact = whole.clone();
        let map = &mut artifact["deployedBytecode"]["sourceMap"];
        let pieces = [";", ";;;;;;;;", ":", "-1", "7", "2147483647", ";0:9999:0", ";470:0:0", ";1:1:5", "é"];
        *map = noise.splice(map.as_str().unwrap(), &pieces).into();
        check(project.write(ARTIFACT, artifact.to_string()), &mut noise).exits(1);
    }
}

#[test]
fn a_damaged_artifact_or_baseline_is_read_or_refused() {
    for (file, has_baseline) in [(ARTIFACT, false), (BASELINE, true)] {
        let project = Project::example();
        if has_baseline {
            project.run(&["baseline", "--no-build"]).exits(0);
        }
        let whole: Value = serde_json::from_str(&project.read(file)).unwrap();
        for mut noise in seeds(60) {
            let mut value = whole.clone();
            (0..=noise.below(2)).for_each(|_| noise.spoil(&mut value));
            let outcome = check(project.write(file, value.to_string()), &mut noise);
            assert!(has_baseline || outcome.status != 0, "seed {} passes: {value}", noise.0);
        }
    }
}

#[test]
fn any_text_and_comments_can_be_the_source() {
    let project = Project::example();
    project.run(&["baseline", "--no-build"]).exits(0);
    let (source, artifact) = (project.read(SOURCE), project.read(ARTIFACT));
    let pieces = [
        "// evmgate-ignore reentrancy: why\n",
        "/* evmgate-ignore",
        "// evmgate-ignore:",
        "// slither-disable-next-line all\n",
        "// slither-disable-start reentrancy-eth,timestamp\n",
        "// slither-disable-end all\n",
        "*/",
        "\"",
        "{",
        "}",
        ";",
        "function",
        "unchecked {",
        "金🔐",
        "\u{1b}[31m\u{202e}",
        "\r",
    ];
    for mut noise in seeds(80) {
        let text = noise.splice(&source, &pieces).replace("\r\n", "\n");
        project.write(ARTIFACT, artifact.replace(&keccak256(&source).to_string(), &keccak256(&text).to_string()));
        let outcome = check(project.write(SOURCE, text), &mut noise);
        assert!(!outcome.stdout.contains(['\u{1b}', '\u{202e}']), "seed {}: {}", noise.0, outcome.stdout);
    }
}
