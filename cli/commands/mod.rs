//! One module for each command.

pub mod check;
pub mod graph;
pub mod index;
pub mod malicious;
pub mod rules;
pub mod scan;
pub mod similar;
pub mod slices;
pub mod watch;
