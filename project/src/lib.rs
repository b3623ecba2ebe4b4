//! Finds compiled contracts: in Foundry and Hardhat projects, in single artifacts, in hex files and on standard
//! input. What is particular to a build tool stops here.

mod artifact;
mod assemble;
mod build;
mod built;
mod declarations;
mod deployments;
mod files;
mod foundry;
mod hardhat;
mod inventory;
mod load;
mod locate;
mod loose;
mod model;
mod remappings;
mod scope;
mod setup;
mod source;
mod source_map;
mod survey;
mod tokens;
mod toolchain;

pub use crate::declarations::declared_contracts;
pub use crate::files::{Contents, Disk, modified, normalize, without_bom};
pub use crate::hardhat::may_be_settings;
pub use crate::load::load_project;
pub use crate::locate::{Found, Request, is_in_library_folder, locate};
pub use crate::loose::load_loose;
pub use crate::model::{Code, Contract, Discovery, Problem, Skipped, SourceFile};
pub use crate::scope::{Layout, Patterns, Selection};
pub use crate::setup::{
    Setup, adapt_cache, is_build_input, is_package_list, is_source_file, project_files, settings_files,
};
pub use crate::source_map::{SourceRange, parse_source_map};
pub use crate::tokens::{Token, TokenKind, tokens};
pub use crate::toolchain::{is_project, layout_of};

/// A build runs the project's own code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    Never,
    IfStale,
    /// For a folder that other commits were built in, and whose leftovers must not count.
    Always,
}

pub struct Options<'a> {
    pub build: Build,
    pub selection: &'a Selection,
    /// Told of each build's command before it starts.
    pub on_build: &'a (dyn Fn(&str) + Sync),
}
