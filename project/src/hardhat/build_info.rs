//! Hardhat's record of one compiler run. Version 3 keeps the output in a file of its own.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;

use crate::Problem;
use crate::artifact::EvmJson;
use crate::files::{parse_json, read_text};

#[derive(Deserialize)]
struct File {
    input: Option<Input>,
    output: Option<Output>,
}

#[derive(Deserialize)]
struct Input {
    sources: HashMap<String, InputSource>,
}

#[derive(Deserialize)]
struct InputSource {
    content: String,
}

#[derive(Deserialize)]
struct Output {
    #[serde(default)]
    contracts: HashMap<String, HashMap<String, OutputContract>>,
    sources: HashMap<String, OutputSource>,
}

#[derive(Deserialize)]
struct OutputContract {
    #[serde(default)]
    evm: EvmJson,
}

#[derive(Deserialize)]
struct OutputSource {
    id: i32,
    #[serde(default)]
    ast: Ast,
}

#[derive(Default, Deserialize)]
struct Ast {
    nodes: Vec<TopLevelNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TopLevelNode {
    /// Only an import has these: what it says, and the source that this came to mean.
    file: Option<String>,
    absolute_path: Option<String>,
}

pub struct BuildInfo {
    input: Input,
    output: Output,
}

impl BuildInfo {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let read = |path: &Path| parse_json::<File>(path, &read_text(path)?);
        let File { input, output } = read(path)?;
        let output = if output.is_some() { output } else { read(&path.with_extension("output.json"))?.output };
        let incomplete =
            || Problem::new(path, "it lacks the compiler's input or output", "run `hardhat clean`, then build again");
        input.zip(output).map(|(input, output)| Self { input, output }).ok_or_else(incomplete)
    }

    pub fn contract(&self, source: &str, name: &str) -> Option<&EvmJson> {
        Some(&self.output.contracts.get(source)?.get(name)?.evm)
    }

    /// The sources that have the file's name, in whatever folder.
    pub fn namesakes(&self, file: &Path) -> impl Iterator<Item = &str> {
        self.input.sources.keys().map(String::as_str).filter(|name| Path::new(name).file_name() == file.file_name())
    }

    pub fn text(&self, source: &str) -> Option<&str> {
        Some(&self.input.sources.get(source)?.content)
    }

    pub fn id(&self, source: &str) -> Option<i32> {
        Some(self.output.sources.get(source)?.id)
    }

    /// Each import as it is written, with its source's name.
    pub fn imports(&self, source: &str) -> impl Iterator<Item = (&str, &str)> {
        let nodes = self.output.sources.get(source).into_iter().flat_map(|source| &source.ast.nodes);
        nodes.filter_map(|node| node.file.as_deref().zip(node.absolute_path.as_deref()))
    }
}
