//! The C interface. The comments here become the header's, and are the contract.

#![allow(unsafe_code)]

mod lifted;
mod plugin;
mod table;

pub use lifted::*;
pub use plugin::*;
pub use table::{Table, Text};
