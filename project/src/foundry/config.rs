//! Resolves forge's settings as forge does, without running it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use globset::Glob;
use toml::{Table, Value};

use crate::Problem;
use crate::files::{normalize, read_text, without_bom};
use crate::scope::Layout;
use crate::toolchain::is_newer;

pub struct Config {
    pub layout: Layout,
    pub cache: PathBuf,
    pub build_info: PathBuf,
    file: PathBuf,
    skip: Vec<String>,
}

fn read_toml(path: &Path) -> Result<Table, Problem> {
    let invalid = |error| Problem::new(path, format!("it is not valid TOML: {error}"), "correct the file");
    toml::from_str(without_bom(&read_text(path)?)).map_err(invalid)
}

fn profile<'a>(file: &'a Table, name: &str) -> Option<&'a Table> {
    let mut profiles = file.get("profile").and_then(Value::as_table).into_iter().flatten();
    let named = profiles.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, profile)| profile);
    named.or_else(|| file.get(name))?.as_table()
}

impl Config {
    pub fn load(root: &Path) -> Result<Self, Problem> {
        let dotenv = dotenvy::from_path_iter(root.join(".env")).into_iter().flatten().map_while(Result::ok);
        let process =
            std::env::vars_os().filter_map(|(key, value)| key.into_string().ok().zip(value.into_string().ok()));
        let environment: HashMap<String, String> = dotenv.chain(process).collect();
        let file = root.join(environment.get("FOUNDRY_CONFIG").map_or(super::CONFIG_FILE, String::as_str));
        let selected = environment.get("FOUNDRY_PROFILE").map_or("default", String::as_str);

        let project = read_toml(&file)?;
        let extends = [selected, "default"].iter().find_map(|name| profile(&project, name)?.get("extends"));
        let base = extends.and_then(|extends| extends.get("path").unwrap_or(extends).as_str());
        let global = std::env::home_dir().map(|home| home.join(".foundry/foundry.toml")).filter(|path| path.is_file());
        let earlier = global.into_iter().chain(base.map(|base| file.with_file_name(base)));
        let mut layers = earlier.map(|path| read_toml(&path)).collect::<Result<Vec<_>, _>>()?;
        layers.push(project);
        let mut settings = Table::new();
        for name in ["default", selected] {
            let entries = layers.iter().filter_map(|layer| profile(layer, name)).flatten();
            settings.extend(entries.map(|(key, value)| (key.replace('-', "_"), value.clone())));
        }

        let list = |key: &str| -> Option<Vec<String>> {
            let variable =
                ["FOUNDRY", "DAPP"].iter().find_map(|tool| environment.get(&format!("{tool}_{}", key.to_uppercase())));
            Some(match (variable, settings.get(key)) {
                (Some(text), _) if text.starts_with('[') => text
                    .trim_matches(['[', ']'])
                    .split(',')
                    .map(|item| item.trim().trim_matches('"').to_owned())
                    .collect(),
                (Some(text), _) => vec![text.clone()],
                (None, Some(Value::Array(items))) => {
                    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
                }
                (None, value) => vec![value?.as_str()?.to_owned()],
            })
        };
        let folder = |key: &str, usual: &str, other: &str| {
            let found = if !root.join(usual).exists() && root.join(other).exists() { other } else { usual };
            normalize(&root.join(list(key).and_then(|mut list| list.pop()).as_deref().unwrap_or(found)))
        };
        let artifacts = folder("out", "out", "artifacts");
        let soldeer = root.join("soldeer.lock").exists().then_some("dependencies");
        let usual = ["lib", "node_modules"].into_iter().chain(soldeer).map(str::to_owned);
        let libraries = list("libs").unwrap_or_default().into_iter().chain(usual);
        let layout = Layout {
            root: root.to_owned(),
            sources: vec![folder("src", "src", "contracts")],
            tests_and_scripts: vec![folder("test", "test", "test"), folder("script", "script", "script")],
            dependencies: libraries.map(|library| normalize(&root.join(library))).collect(),
            artifacts: artifacts.clone(),
        };
        let build_info = list("build_info_path").and_then(|mut list| list.pop());
        Ok(Self {
            layout,
            cache: folder("cache_path", "cache", "cache").join("solidity-files-cache.json"),
            build_info: build_info.map_or_else(|| artifacts.join("build-info"), |path| normalize(&root.join(path))),
            skip: list("skip").unwrap_or_default(),
            file,
        })
    }

    pub fn is_newer_than_build(&self) -> bool {
        [&self.file, &self.layout.root.join("remappings.txt")].iter().any(|settings| is_newer(settings, &self.cache))
    }

    /// Whether the `skip` setting names the file, by a glob or by part of its name.
    pub fn skips(&self, source: &Path) -> bool {
        let relative = source.strip_prefix(&self.layout.root).unwrap_or(source);
        self.skip.iter().any(|pattern| {
            let glob = Glob::new(pattern.trim_start_matches("./")).map(|glob| glob.compile_matcher());
            glob.is_ok_and(|glob| glob.is_match(relative) || glob.is_match(source))
                || source.file_name().is_some_and(|name| name.to_string_lossy().contains(pattern))
        })
    }
}
