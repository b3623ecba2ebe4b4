//! The two inference runtimes, and models that the user supplies.

use serde_json::Value;

use crate::inputs::example_code;
use crate::project::Project;
use crate::tools::{Mode, Outcome, evmgate, fixture, repository, tool};

fn scores(value: &Value, found: &mut Vec<f64>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| scores(item, found)),
        Value::Object(fields) => fields.values().for_each(|field| scores(field, found)),
        number if number.is_f64() => found.extend(number.as_f64()),
        _ => {}
    }
}

#[test]
fn onnx_runtime_agrees_with_rten_on_every_model() {
    let project = Project::foundry(Mode::Optimized, "");
    for file in ["Reentrancy.sol", "Timestamp.sol", "Loops.sol", "Overflow.sol", "LockedEther.sol"] {
        project.write(&format!("src/{file}"), fixture(&format!("rules/{file}")));
    }
    let commands: [(&[&str], &[&str]); 2] = [
        (
            &["graph", ".", "--show", "scores", "--format", "json"],
            &["reentrancy", "timestamp-dependence", "infinite-loop"],
        ),
        (&["slices", "--scores"], &["reentrancy", "timestamp-dependence", "integer-overflow", "locked-ether"]),
    ];
    for (args, rules) in commands {
        let [rten, onnx_runtime] = ["".into(), tool("onnxruntime/library")].map(|library| {
            let outcome = Outcome::of(evmgate(&project.root).args(args).env("ORT_DYLIB_PATH", library), "").exits(0);
            assert!(rules.iter().all(|rule| outcome.stdout.contains(rule)));
            let mut found = Vec::new();
            scores(&outcome.json(), &mut found);
            found
        });
        assert!(rten.len() > 100 && rten.len() == onnx_runtime.len());
        assert!(rten.iter().zip(&onnx_runtime).all(|(a, b)| (a - b).abs() < 1e-4));
        // Equal to the last bit, they would be one runtime.
        assert_ne!(rten, onnx_runtime);
    }
}

#[test]
fn a_missing_library_or_a_damaged_model_is_exit_2_with_its_path() {
    let folder = Project::empty();
    folder.write("code.hex", example_code("deployedBytecode"));
    let check =
        |variables: &[(&str, &str)]| Outcome::of(evmgate(&folder.root).arg("code.hex").envs(variables.to_vec()), "");
    check(&[("ORT_DYLIB_PATH", "absent.so")]).exits(2).says("absent.so: cannot load ONNX Runtime");
    check(&[("ORT_DYLIB_PATH", "code.hex")]).exits(2).says("code.hex: cannot load ONNX Runtime");
    check(&[("EVMGATE_MODELS", "mine")]).exits(2).says("mine: cannot read");

    let (library, path) = (tool("onnxruntime/library"), "mine/bilstm/bilstm.onnx");
    let [whole, other] = ["bilstm/bilstm", "graph/reentrancy-tmp"]
        .map(|name| std::fs::read(repository(&format!("models/{name}.onnx"))).unwrap());
    for library in ["", library.to_str().unwrap()] {
        let with_model = |bytes: &[u8]| {
            folder.write(path, bytes);
            check(&[("EVMGATE_MODELS", "mine"), ("ORT_DYLIB_PATH", library)])
        };
        with_model(&whole).exits(1);
        with_model(&whole[..whole.len() / 2]).exits(2).says(path);
        with_model(&other).exits(2).says(path);
    }
}
