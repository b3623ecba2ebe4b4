//! The GitHub workflow that `init` writes.

use std::collections::BTreeSet;
use std::path::Path;

use evmgate_project::Request;

use crate::git::Repository;
use crate::paths::Paths;

const START: &str = "name: evmgate

on:
  pull_request:
  merge_group:
  push:
    branches: [BRANCHES]

permissions:
  contents: read
ADDRESS
jobs:
  evmgate:
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          submodules: recursive
";

/// In the file itself, since a fork's pull request gets no repository variables.
const ADDRESS: &str = "
env:
  # Your copy of evmgate, as OWNER/REPO, and a tag or commit of it.
  EVMGATE_REPOSITORY: \"\"
  EVMGATE_REF: \"\"
";

const FROM_ADDRESS: &str = "      - name: Say where evmgate is
        if: env.EVMGATE_REPOSITORY == ''
        run: |
          echo '::error::Fill in EVMGATE_REPOSITORY and EVMGATE_REF at the top of this workflow.'
          exit 1
      - uses: actions/checkout@v7
        with:
          repository: ${{ env.EVMGATE_REPOSITORY }}
          ref: ${{ env.EVMGATE_REF }}
          path: .evmgate-action
          persist-credentials: false
";

const INSTALLERS: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "corepack enable && pnpm install --frozen-lockfile"),
    ("yarn.lock", "corepack enable && yarn install"),
    ("bun.lock", "npx --yes bun install --frozen-lockfile"),
    ("package-lock.json", "npm ci"),
    ("package.json", "npm install"),
];

/// A YAML string in which GitHub sees no expression.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace("${{", "${{ '${{' }}")).to_string()
}

/// The remote's default branch, if the clone knows it.
fn branches(paths: &Paths) -> String {
    let head = Repository::open(&paths.root).and_then(|it| it.ask(["symbolic-ref", "refs/remotes/origin/HEAD"]));
    head.ok().and_then(|head| head.strip_prefix("refs/remotes/origin/").map(quoted)).unwrap_or("main, master".into())
}

pub fn text(projects: &[Request], action: Option<&str>, paths: &Paths) -> String {
    let mut text =
        START.replace("ADDRESS", if action.is_none() { ADDRESS } else { "" }).replace("BRANCHES", &branches(paths));
    if projects.iter().any(|project| project.root.join("foundry.toml").exists()) {
        text += "      - uses: foundry-rs/foundry-toolchain@v1\n";
    }
    let installer = |root: &Path| {
        let folders = || root.ancestors().take_while(|folder| folder.starts_with(&paths.root));
        let found = |(file, command): &(&str, &'static str)| {
            Some((folders().find(|it| it.join(file).exists())?.to_owned(), *command))
        };
        INSTALLERS.iter().find_map(found)
    };
    let mut installs: BTreeSet<_> = projects.iter().filter_map(|project| installer(&project.root)).collect();
    if !installs.is_empty() {
        text += "      - uses: actions/setup-node@v7\n        with:\n          node-version: 22\n          package-manager-cache: false\n";
    }
    let with_soldeer = projects.iter().filter(|project| project.root.join("soldeer.lock").exists());
    installs.extend(with_soldeer.map(|project| (project.root.clone(), "forge soldeer install")));
    for (folder, command) in installs {
        text += &format!("      - run: {command}\n        working-directory: {}\n", quoted(&paths.for_report(&folder)));
    }
    if action.is_none() {
        text += FROM_ADDRESS;
    }
    text += &format!("      - uses: {}\n", action.unwrap_or("./.evmgate-action"));
    let start = if let [only] = projects { &only.root } else { &paths.start };
    if *start != paths.root {
        text += &format!("        with:\n          path: {}\n", quoted(&paths.for_report(start)));
    }
    text
}
