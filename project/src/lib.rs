//! Finds compiled contracts: in Foundry and Hardhat projects, in single artifacts, in hex files and on standard
//! input. What is particular to a build tool stops here.

mod artifact;
mod assemble;
mod build;
mod declarations;
mod files;
mod foundry;
mod hardhat;
mod load;
mod locate;
mod loose;
mod model;
mod scope;
mod setup;
mod source_map;
mod survey;
mod tokens;
mod toolchain;

pub use crate::files::{normalize, without_bom};
pub use crate::load::load_project;
pub use crate::locate::{Found, Request, is_foreign_project, locate};
pub use crate::loose::load_loose;
pub use crate::model::{Code, Contract, Discovery, Problem, Skipped, SourceFile};
pub use crate::scope::{Patterns, Selection};
pub use crate::setup::{Setup, adapt_cache, is_build_input, is_package_list, is_source_file, project_files};
pub use crate::source_map::{SourceRange, parse_source_map};
pub use crate::tokens::{Token, TokenKind, tokens};
pub use crate::toolchain::is_project;

pub struct Options<'a> {
    /// Whether stale or missing artifacts may be rebuilt, which runs the project's own code.
    pub build: bool,
    pub selection: &'a Selection,
    /// Told of each build's command before it starts.
    pub on_build: &'a (dyn Fn(&str) + Sync),
}
