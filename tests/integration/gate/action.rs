//! The steps of `action.yml`, run as a GitHub runner would. Other people's actions are stood in for: the upload is
//! always refused, and the cache is always empty.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::project::{Project, foundry_toml, vault};
use crate::tools::{Mode, Outcome, command, repository, tool};

const BINARY: (&str, &str) = ("inputs.binary", env!("CARGO_BIN_EXE_evmgate"));

#[derive(Default)]
struct Job {
    /// What expressions can name.
    context: BTreeMap<String, String>,
    has_failed: bool,
    log: String,
    summary: String,
    /// The other actions that were reached, with their inputs.
    used: Vec<(String, BTreeMap<String, String>)>,
}

impl Job {
    fn get(&self, name: &str) -> &str {
        self.context.get(name).map_or("", String::as_str)
    }

    fn expand(&self, value: &Value) -> String {
        let text = value.as_str().unwrap();
        text.strip_prefix("${{ ").and_then(|it| it.strip_suffix(" }}")).map_or(text, |name| self.get(name)).to_owned()
    }

    fn holds(&self, condition: &str) -> bool {
        condition.split(" && ").all(|test| match test.split(' ').collect::<Vec<_>>()[..] {
            [name, operator @ ("==" | "!="), text] => (self.get(name) == text.trim_matches('\'')) == (operator == "=="),
            _ => panic!("cannot evaluate `{test}`"),
        })
    }

    fn run(workspace: &Project, event: &str, context: &[(&str, &str)]) -> Self {
        let to_json = "import json, sys, yaml; json.dump(yaml.safe_load(open('action.yml')), sys.stdout)";
        let action =
            Outcome::of(command(tool("hook-managers/python/bin/python"), &repository("")).args(["-c", to_json]), "")
                .json();
        let mut job = Self::default();
        for (name, input) in action["inputs"].as_object().unwrap() {
            job.context.insert(format!("inputs.{name}"), input["default"].as_str().unwrap().to_owned());
        }
        job.context.extend(context.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
        let runner = Project::empty();
        runner.write("summary", "");
        for step in action["runs"]["steps"].as_array().unwrap() {
            if job.has_failed || step["if"].as_str().is_some_and(|condition| !job.holds(condition)) {
                continue;
            }
            let expanded = |key: &str| {
                step[key].as_object().into_iter().flatten().map(|(name, it)| (name.clone(), job.expand(it))).collect()
            };
            let is_passed = if let Some(other) = step["uses"].as_str() {
                job.used.push((other.to_owned(), expanded("with")));
                !other.contains("upload-sarif")
            } else {
                let script = step["run"].as_str().unwrap();
                assert!(!script.contains("${{"), "an expression in a script is pasted in as code");
                let mut shell = command("bash", &workspace.root);
                shell
                    .args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script])
                    .envs::<BTreeMap<_, _>, _, _>(expanded("env"));
                shell.envs([("GITHUB_EVENT_NAME", event), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]);
                shell.env("GITHUB_ACTION_PATH", repository("")).env("RUNNER_TEMP", &runner.root);
                shell
                    .env("GITHUB_OUTPUT", runner.write("output", "").root.join("output"))
                    .env("GITHUB_STEP_SUMMARY", runner.root.join("summary"));
                let outcome = Outcome::of(&mut shell, "");
                job.log += &(outcome.stdout + &outcome.stderr);
                let id = step["id"].as_str().unwrap_or_default();
                for (name, value) in runner.read("output").lines().map(|line| line.split_once('=').unwrap()) {
                    job.context.insert(format!("steps.{id}.outputs.{name}"), value.to_owned());
                }
                outcome.status == 0
            };
            job.has_failed = !is_passed && step["continue-on-error"] != true;
        }
        for (name, output) in action["outputs"].as_object().unwrap() {
            job.context.insert(name.clone(), job.expand(&output["value"]));
        }
        Self { summary: runner.read("summary"), ..job }
    }

    #[track_caller]
    fn ends(self, status: &str, logged: &str) -> Self {
        assert!(
            (self.get("status"), self.has_failed) == (status, status != "0") && self.log.contains(logged),
            "{}",
            self.log
        );
        self
    }
}

/// As `actions/checkout` does it: one commit, and no branch.
fn checkout(origin: &Project, commit: &str) -> Project {
    let workspace = Project::empty();
    let url = format!("file://{}", origin.root.display()).replace(' ', "%20");
    workspace.git("init").git(&format!("remote add origin {url}")).git(&format!("fetch --depth=1 origin {commit}"));
    workspace.git("checkout FETCH_HEAD");
    workspace
}

#[test]
fn pull_requests_merge_groups_and_pushes() {
    let origin = Project::empty();
    origin
        .write("my app/foundry.toml", foundry_toml(Mode::Plain, ""))
        .write("my app/src/Old.sol", vault("Old", true))
        .start();
    let id = |name: &str| origin.try_git(&format!("rev-parse {name}")).exits(0).stdout.trim().to_owned();
    let stale_base = id("main");
    origin.git("switch --create topic").write("my app/src/New.sol", vault("New", true)).commit().commit().commit();
    origin.git("switch main").write("my app/src/Later.sol", vault("Later", true)).commit();
    origin.git("switch --create merge").git("merge --no-ff --no-edit topic");
    let (head, base, path) = (id("topic"), id("main"), ("inputs.path", "my app"));
    let pull_request = [
        BINARY,
        path,
        ("github.event.pull_request.base.sha", &stale_base),
        ("github.event.pull_request.head.sha", &head),
    ];

    let workspace = checkout(&origin, "merge");
    let job = Job::run(&workspace, "pull_request", &pull_request).ends("1", "::error file=my app/src/New.sol,line=9");
    assert!(
        job.get("new-findings") == "1" && job.summary.contains("**1 new, 0 fixed, 2 accepted**"),
        "{}",
        job.summary
    );
    let [(_, upload)] = &job.used[..] else { panic!("{:?}", job.used) };
    assert_eq!((&*upload["category"], &*upload["sarif_file"]), ("evmgate/my app", job.get("sarif-file")));

    let group = [BINARY, path, ("github.event.merge_group.base_sha", &base), ("inputs.fail-on", "never")];
    let job = Job::run(&workspace, "merge_group", &group).ends("0", "New.sol");
    assert_eq!((job.get("new-findings"), job.used.len()), ("1", 0));
    // The upload is refused, and that decides nothing.
    let job = Job::run(&workspace, "push", &[BINARY, path, ("inputs.fail-on", "never")]).ends("0", "Old.sol");
    assert_eq!((job.get("new-findings"), job.used.len()), ("3", 1));
    assert!(Job::run(&workspace, "push", &[BINARY, path, ("inputs.base", &base)]).ends("1", "New.sol").used.is_empty());
    for event in ["pull_request_target", "workflow_run", "issue_comment", "discussion_comment"] {
        Job::run(&workspace, event, &pull_request).ends("", "refuses to build");
    }
    let unbuilt = Job::run(&workspace, "workflow_run", &[BINARY, path, ("inputs.build", "false")]);
    assert!(unbuilt.ends("1", "Old.sol").used.is_empty());
    let hostile = [BINARY, ("inputs.path", "$(touch owned)\"; touch owned\n--fail-on=never")];
    assert!(Job::run(&workspace, "push", &hostile).ends("2", "cannot read it").used.is_empty());
    assert!(!workspace.root.join("owned").exists());
    Job::run(&workspace, "push", &[BINARY, path, ("inputs.plugins", "no such.so")]).ends("2", "no such.so");

    assert_eq!(
        Job::run(&checkout(&origin, "topic"), "pull_request", &pull_request).ends("1", "New.sol").get("new-findings"),
        "1"
    );
}

#[test]
fn a_release_is_installed_only_with_the_right_checksum() {
    let (releases, workspace) = (Project::empty(), Project::empty());
    // A small stand-in keeps the archive quick to pack.
    releases
        .write("build/evmgate", format!("#!/bin/sh\nexec '{}' \"$@\"\n", BINARY.1))
        .write("build/cargo-evmgate", "");
    let pack = "chmod +x build/*; \"$0\" build x86_64-unknown-linux-gnu v1.2.3 && cd v1.2.3 && sha256sum -- *.tar.gz >SHA256SUMS";
    Outcome::of(command("sh", &releases.root).args(["-c", pack]).arg(repository("scripts/package")), "").exits(0);
    workspace.write("code.hex", crate::inputs::example_code("deployedBytecode"));
    let url = format!("file://{}", releases.root.display()).replace(' ', "%20");
    let release = [("github.action_ref", "v1.2.3"), ("inputs.releases-url", &url)];
    Job::run(&workspace, "push", &release).ends("1", "::error file=code.hex");
    Job::run(&workspace, "push", &[release[0], release[1], ("inputs.sha256", "00")]).ends("", "The checksum");
    releases.write("v1.2.3/evmgate-x86_64-unknown-linux-gnu.tar.gz", "tampered");
    Job::run(&workspace, "push", &release).ends("", "The checksum");
}
