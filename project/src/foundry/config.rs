//! Resolves forge's settings as forge does, without running it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::Problem;
use crate::files::{Contents, Disk, normalize, without_bom};
use crate::remappings::Remapping;
use crate::scope::{Layout, is_in};

#[derive(Default)]
pub struct Config {
    pub layout: Layout,
    pub out: PathBuf,
    pub cache: PathBuf,
    pub build_info: PathBuf,
    /// Where forge looks for packages.
    pub libs: Vec<PathBuf>,
    pub include_paths: Vec<PathBuf>,
    /// Those that are written out, as opposed to detected.
    pub remappings: Vec<Remapping>,
    /// What the settings are read from. Some need not exist.
    pub files: Vec<PathBuf>,
    /// The selected profile, over the default one.
    settings: Table,
    environment: HashMap<String, String>,
    /// The keys of every profile, selected or not.
    mentioned: HashSet<String>,
}

fn read_toml(path: &Path, contents: &dyn Contents) -> Result<Table, Problem> {
    let invalid = |error| Problem::new(path, format!("it is not valid TOML: {error}"), "correct the file");
    toml::from_str(without_bom(&contents.text(path)?)).map_err(invalid)
}

fn profiles(file: &Table) -> impl Iterator<Item = (&String, &Table)> {
    let profiles = file.get("profile").and_then(Value::as_table).into_iter().flatten();
    profiles.filter_map(|(name, profile)| Some((name, profile.as_table()?)))
}

fn profile<'a>(file: &'a Table, name: &str) -> Option<&'a Table> {
    let named = profiles(file).find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, profile)| profile);
    named.or_else(|| file.get(name)?.as_table())
}

/// Lays a file over the one that it `extends`, table by table.
fn merge(base: &mut Table, own: Table, joins_arrays: bool) {
    for (key, value) in own {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(own)) => merge(base, own, joins_arrays),
            (Some(Value::Array(base)), Value::Array(own)) if joins_arrays => base.extend(own),
            (_, value) => _ = base.insert(key, value),
        }
    }
}

impl Config {
    pub fn load(root: &Path, contents: &dyn Contents) -> Result<Self, Problem> {
        let dotenv = contents.text(&root.join(".env")).unwrap_or_default();
        let mut config = Self::default();
        let assignments: Vec<_> =
            dotenvy::from_read_iter(without_bom(&dotenv).as_bytes()).map_while(Result::ok).collect();
        // The first of two assignments counts.
        config.environment.extend(assignments.into_iter().rev());
        let process =
            std::env::vars_os().filter_map(|(key, value)| key.into_string().ok().zip(value.into_string().ok()));
        config.environment.extend(process);
        let variable = |name: &str, usual: &str| config.environment.get(name).map_or(usual, |it| it).to_owned();
        let (file, selected) = (variable("FOUNDRY_CONFIG", super::CONFIG_FILE), variable("FOUNDRY_PROFILE", "default"));

        let global = std::env::home_dir().map(|home| home.join(".foundry/foundry.toml")).filter(|path| path.is_file());
        if let Some(global) = global {
            config.add_file(global, &selected, &Disk)?;
        }
        config.add_file(normalize(&root.join(file)), &selected, contents)?;
        config.files.extend([".env", "remappings.txt"].map(|name| root.join(name)));
        Ok(config.resolved(root, contents))
    }

    /// What forge takes when nothing is set.
    pub fn usual(root: &Path, contents: &dyn Contents) -> Self {
        Self::default().resolved(root, contents)
    }

    fn add_file(&mut self, path: PathBuf, selected: &str, contents: &dyn Contents) -> Result<(), Problem> {
        let mut file = read_toml(&path, contents)?;
        // Only the selected profile's `extends` counts. It brings in the other file whole, with all its profiles.
        if let Some(extends) = profile(&file, selected).and_then(|profile| profile.get("extends")).cloned() {
            let base = normalize(&path.with_file_name(extends.get("path").unwrap_or(&extends).as_str().unwrap_or("")));
            let joins_arrays = extends.get("strategy").and_then(Value::as_str).is_none_or(|it| it == "extend-arrays");
            let own = std::mem::replace(&mut file, read_toml(&base, contents)?);
            merge(&mut file, own, joins_arrays);
            self.files.push(base);
        }
        let snake_case = |key: &String| key.replace('-', "_");
        self.mentioned.extend(profiles(&file).flat_map(|(_, profile)| profile.keys().map(snake_case)));
        let entries = ["default", selected].into_iter().filter_map(|name| profile(&file, name)).flatten();
        self.settings.extend(entries.map(|(key, value)| (snake_case(key), value.clone())));
        self.files.push(path);
        Ok(())
    }

    fn resolved(self, root: &Path, contents: &dyn Contents) -> Self {
        let paths = |names: Vec<String>| names.iter().map(|name| normalize(&root.join(name))).collect::<Vec<_>>();
        let has = |name: &str| contents.has(&root.join(name));
        let folder = |key: &str, usual: &str, other: &str| {
            let found = if !has(usual) && has(other) { other } else { usual };
            normalize(&root.join(self.value(key).as_deref().unwrap_or(found)))
        };
        let [sources, tests, scripts] =
            [folder("src", "src", "contracts"), folder("test", "test", "test"), folder("script", "script", "script")];
        let out = folder("out", "out", "artifacts");
        let usual = ["lib", "node_modules"].map(str::to_owned).to_vec();
        let libs = paths(self.list("libs").unwrap_or_else(|| usual.clone()));
        let include_paths = paths(self.list("include_paths").unwrap_or_default());
        let own = [sources.clone(), tests.clone(), scripts.clone()];
        let included = include_paths.iter().filter(|folder| !is_in(folder, &own) && !root.starts_with(folder));
        let soldeer = has("soldeer.lock").then(|| root.join("dependencies"));
        let layout = Layout {
            root: root.to_owned(),
            sources: vec![sources],
            tests: vec![tests],
            scripts: vec![scripts],
            dependencies: libs.iter().chain(included).cloned().chain(paths(usual)).chain(soldeer).collect(),
            artifacts: vec![out.clone()],
            skip: self.list("skip").unwrap_or_default(),
        };
        let variable = ["DAPP_REMAPPINGS", "FOUNDRY_REMAPPINGS"].iter().find_map(|name| self.environment.get(*name));
        let listed = self.settings.get("remappings").and_then(Value::as_array).into_iter().flatten();
        let texts = (variable.cloned().into_iter().chain(contents.text(&root.join("remappings.txt")).ok()))
            .chain(listed.filter_map(Value::as_str).map(str::to_owned));
        Self {
            layout,
            cache: folder("cache_path", "cache", "cache").join("solidity-files-cache.json"),
            build_info: self.value("build_info_path").map_or(out.join("build-info"), |it| normalize(&root.join(it))),
            remappings: Remapping::parse_lines(&texts.map(|it| without_bom(&it).to_owned() + "\n").collect::<String>())
                .collect(),
            out,
            libs,
            include_paths,
            ..self
        }
    }

    fn variable(&self, key: &str) -> Option<&String> {
        ["FOUNDRY", "DAPP"].iter().find_map(|tool| self.environment.get(&format!("{tool}_{}", key.to_uppercase())))
    }

    /// A string, number or flag, as text.
    pub fn value(&self, key: &str) -> Option<String> {
        let written = || self.settings.get(key).map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
        self.variable(key).cloned().or_else(written)
    }

    fn list(&self, key: &str) -> Option<Vec<String>> {
        Some(match (self.variable(key), self.settings.get(key)) {
            (Some(text), _) => {
                let items = text.trim_matches(['[', ']']).split(',').map(|item| item.trim().trim_matches(['"', '\'']));
                items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
            }
            (None, Some(Value::Array(items))) => items.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            (None, value) => vec![value?.as_str()?.to_owned()],
        })
    }

    /// Whether a variable or any profile sets the key.
    pub fn mentions(&self, key: &str) -> bool {
        self.mentioned.contains(key) || self.variable(key).is_some()
    }
}
