//! One module for each command.

pub mod baseline;
pub mod check;
pub mod completions;
pub mod graph;
pub mod hook;
pub mod index;
pub mod init;
pub mod malicious;
pub mod plugin;
pub mod rules;
pub mod scan;
pub mod similar;
pub mod slices;
pub mod watch;
