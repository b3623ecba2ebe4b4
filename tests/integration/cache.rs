//! The cache of findings.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::project::{Project, vault};
use crate::tools::{Mode, Outcome, evmgate, fixture, repository};

fn check(project: &Project, cache: &Path, args: &[&str]) -> Outcome {
    Outcome::of(evmgate(&project.root).env("EVMGATE_CACHE", cache).args(args), "")
}

fn files(cache: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(cache).into_iter().flatten();
    entries.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

/// Rewords the stored findings, so that a report shows whether it came from them.
fn mark(cache: &Path) {
    let [file] = &files(cache)[..] else { panic!("one run keeps one file") };
    let bytes = std::fs::read(file).unwrap();
    let text = String::from_utf8_lossy(&bytes[..bytes.len() - blake3::OUT_LEN]).replace("an attacker", "REMEMBERED");
    std::fs::write(file, [text.as_bytes(), blake3::hash(text.as_bytes()).as_bytes()].concat()).unwrap();
}

#[test]
fn a_cached_run_and_a_run_that_skips_notes_give_what_a_plain_one_does() {
    let (project, cache) = (Project::foundry(Mode::Optimized, ""), TempDir::new().unwrap());
    for file in ["Reentrancy", "Locks", "Timestamp", "Loops", "Overflow", "LockedEther", "Flow"] {
        project.write(&format!("src/{file}.sol"), fixture(&format!("rules/{file}.sol")));
    }
    let report = |args: &[&str]| check(&project, cache.path(), &[&["--format", "json"], args].concat()).exits(1);
    let [shown, all] = ["warning", "note"].map(|level| {
        let plain = report(&["--min-level", level, "--no-cache", "--jobs", "1"]);
        (0..2).for_each(|_| assert_eq!(report(&["--min-level", level]).stdout, plain.stdout));
        plain.json()["findings"].as_array().unwrap().clone()
    });
    assert!(all.len() > shown.len());
    assert_eq!(shown, Vec::from_iter(all.into_iter().filter(|it| it["level"] != "note")));
}

#[test]
fn a_change_to_the_source_the_detectors_or_a_model_misses_the_cache() {
    let (project, cache) = (Project::foundry(Mode::Plain, ""), TempDir::new().unwrap());
    project.write("src/Vault.sol", vault("Vault", true));
    let is_remembered = |args: &[&str]| check(&project, cache.path(), args).exits(1).stdout.contains("REMEMBERED");
    assert!(!is_remembered(&[]));
    mark(cache.path());
    assert!(is_remembered(&[]) && !is_remembered(&["--no-cache"]) && !is_remembered(&["--detector", "graph"]));

    project.write(
        "models/graph/reentrancy-tmp.onnx",
        std::fs::read(repository("models/graph/reentrancy-tmp.onnx")).unwrap(),
    );
    let mut with_model = evmgate(&project.root);
    with_model.env("EVMGATE_CACHE", cache.path()).env("EVMGATE_MODELS", "models");
    Outcome::of(&mut with_model, "").exits(1).prints("an attacker can");

    project.write("evmgate.toml", "[rules]\nreentrancy = 'warning'");
    check(&project, cache.path(), &[]).exits(0).prints("warning[reentrancy]: REMEMBERED");
    project.remove("evmgate.toml");
    project.write("src/Vault.sol", format!("\n{}", vault("Vault", true)));
    check(&project, cache.path(), &[]).exits(1).prints("an attacker can").prints("Vault.sol:10:23");
}

#[test]
fn it_survives_damage_races_and_a_place_that_cannot_be_written() {
    let (project, cache) = (Project::example(), TempDir::new().unwrap());
    let run = |cache: &Path| check(&project, cache, &["--no-build"]).exits(1).stdout;
    let expected = run(cache.path());
    let file = files(cache.path()).remove(0);
    let whole = std::fs::read(&file).unwrap();
    let edited = String::from_utf8_lossy(&whole).replace("error", "note").into_bytes();
    for damaged in [&[][..], &whole[..whole.len() / 2], &edited] {
        std::fs::write(&file, damaged).unwrap();
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| assert_eq!(run(cache.path()), expected)))));
        assert_eq!(files(cache.path()), std::slice::from_ref(&file));
    }
    assert_eq!(run(&file.join("below a file")), expected);
}

#[test]
fn it_is_never_in_the_project_and_stays_small() {
    let (project, cache) = (Project::example(), TempDir::new().unwrap());
    std::os::unix::fs::symlink(&project.root, cache.path().join("link")).unwrap();
    for inside in [project.root.join(".cache"), cache.path().join("link/.cache")] {
        check(&project, &inside, &["--no-build"]).exits(1);
        assert!(!inside.exists());
    }
    let folder = cache.path().join("findings-1");
    std::fs::create_dir(&folder).unwrap();
    (0..300).for_each(|number| std::fs::write(folder.join(number.to_string()), "old").unwrap());
    check(&project, cache.path(), &["--no-build"]).exits(1);
    assert_eq!(files(&folder).len(), 256);
}
