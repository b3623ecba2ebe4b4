//! Tests through the binary, with the real forge, solc, Hardhat and Vyper. `scripts/test` installs those.

mod execution;
mod foundry;
mod hardhat;
mod inputs;
mod listing;
mod plugins;
mod project;
mod reports;
mod rules;
mod tools;
