//! Learning that code is common, from seeing many accounts deploy it.

use std::collections::VecDeque;

use evmgate_chain::Address;
use evmgate_tfidf::Fingerprint;
use serde::{Deserialize, Serialize};

/// Beyond this, the code that was seen longest ago is forgotten.
const CAPACITY: usize = 1000;

/// Only suspicious code is counted, since only that is ever skipped.
#[derive(Default, Serialize, Deserialize)]
pub struct Repeats(VecDeque<Repeat>);

#[derive(Serialize, Deserialize)]
struct Repeat {
    fingerprint: String,
    /// Each with the block of its first deployment.
    deployers: Vec<(Address, u64)>,
}

impl Repeats {
    /// Counts a deployment, up to `enough`, and returns the counts before and after. One account
    /// counts once, or an attacker could hide an exploit by deploying it often; so does one block, for the same reason.
    pub fn count(&mut self, fingerprint: Fingerprint, deployer: Address, block: u64, enough: usize) -> (usize, usize) {
        let fingerprint = fingerprint.to_string();
        let known = self.0.iter().position(|repeat| repeat.fingerprint == fingerprint).and_then(|at| self.0.remove(at));
        let mut repeat = known.unwrap_or(Repeat { fingerprint, deployers: Vec::new() });
        let before = repeat.deployers.len();
        if before < enough && repeat.deployers.iter().all(|&(own, at)| own != deployer && at != block) {
            repeat.deployers.push((deployer, block));
        }
        let after = repeat.deployers.len();
        self.0.push_front(repeat);
        self.0.truncate(CAPACITY);
        (before, after)
    }

    /// Forgets this block and all later ones.
    pub fn rewind(&mut self, block: u64) {
        self.0.iter_mut().for_each(|repeat| repeat.deployers.retain(|&(_, at)| at < block));
    }
}
