//! TARGET: the contracts or functions that a command is about.

use std::path::{Path, PathBuf};

use evmgate_plugin_api::{Function, abi};
use evmgate_project::Contract;

pub struct Target<'a> {
    pub paths: Vec<PathBuf>,
    /// A contract, a function, or `Contract.function`.
    pub name: Option<&'a str>,
}

impl<'a> Target<'a> {
    pub fn parse(text: &'a str) -> Self {
        let exists = |path: &str| path == "-" || Path::new(path).exists();
        match text.rsplit_once(':') {
            _ if exists(text) => Self { paths: vec![text.into()], name: None },
            Some((path, name)) => Self { paths: vec![path.into()], name: Some(name) },
            None if text.contains(['/', '\\']) => Self { paths: vec![text.into()], name: None },
            None => Self { paths: Vec::new(), name: Some(text) },
        }
    }

    pub fn may_be_in(&self, contract: &Contract) -> bool {
        self.name.and_then(|name| name.split_once('.')).is_none_or(|(owner, _)| owner == contract.name)
    }

    pub fn names(&self, contract: &Contract, function: &Function) -> bool {
        let Some(name) = self.name.filter(|&name| name != contract.name) else { return true };
        let (wanted, own) = (name.split_once('.').map_or(name, |(_, function)| function), function.name.read());
        let digits = wanted.strip_prefix("0x").unwrap_or(wanted);
        let is_selector = digits.len() == 8
            && function.kind == abi::FUNCTION_SELECTED
            && u32::from_str_radix(digits, 16) == Ok(function.selector);
        is_selector || own == wanted || own.split('(').next() == Some(wanted)
    }
}
