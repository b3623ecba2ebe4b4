//! Tests through the binary, with the real forge, solc, Hardhat and Vyper. `scripts/test` installs those.

mod cache;
mod chain;
mod clones;
mod doubt;
mod execution;
mod foundry;
mod freshness;
mod fuzz;
mod gate;
mod hardhat;
mod inputs;
mod listing;
mod plugins;
mod project;
mod reports;
mod rules;
mod runtimes;
mod scope;
mod secrets;
mod setups;
mod surroundings;
mod tools;
