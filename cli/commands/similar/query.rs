//! From a TARGET to contracts.

use std::path::Path;

use anyhow::Result;
use evmgate_plugin_api::Function;
use evmgate_project::{Contract, Discovery};

use super::solidity;
use crate::args::InputArgs;
use crate::commands::graph::target::Target;
use crate::paths::Paths;
use crate::{deployed, inputs};

pub struct Query<'a> {
    pub discovery: Discovery,
    /// Whether all of it was loaded. What was not has been reported.
    pub is_complete: bool,
    target: Target<'a>,
}

impl<'a> Query<'a> {
    pub fn load(text: &'a str, rpc_url: Option<&str>, input: &InputArgs) -> Result<Self> {
        let is_snippet = text.contains('{') && !Path::new(text).exists();
        let (target, discovery) = if is_snippet {
            (Target { paths: Vec::new(), name: None }, solidity::snippet(text, input)?)
        } else if let Some((discovery, name)) = deployed::target(text, rpc_url)? {
            (Target { paths: Vec::new(), name }, discovery)
        } else {
            let target = Target::parse(text);
            let discovery = match target.paths.as_slice() {
                [file] if file.is_file() && file.extension().is_some_and(|it| it.eq_ignore_ascii_case("sol")) => {
                    solidity::file(file, input)?
                }
                paths => inputs::discover(paths, input, &Paths::new(paths)?)?,
            };
            (target, discovery)
        };
        let mut query = Self { is_complete: discovery.problems.is_empty(), discovery, target };
        inputs::report_problems(&query.discovery.problems, &Paths::new(&query.target.paths)?);
        let Discovery { contracts, files, .. } = &mut query.discovery;
        let has_own = contracts.iter().any(|contract| files[contract.file].is_in_scope);
        contracts.retain(|contract| query.target.may_be_in(contract) && (files[contract.file].is_in_scope || !has_own));
        Ok(query)
    }

    pub fn names(&self, contract: &Contract, function: &Function) -> bool {
        self.target.names(contract, function)
    }
}
