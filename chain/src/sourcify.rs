//! Asking a Sourcify-compatible service whether a contract's source is published.

use std::time::Duration;

use alloy_primitives::Address;
use serde::Deserialize;

use crate::{Endpoint, Error, Fault};

pub struct Sourcify(pub Endpoint);

#[derive(Deserialize)]
struct Lookup {
    #[serde(rename = "match")]
    kind: Option<String>,
}

impl Sourcify {
    /// One request to version 2 of the API.
    pub fn is_verified(&self, chain: u64, address: Address, timeout: Duration) -> Result<bool, Error> {
        let lookup =
            self.0.get(&format!("v2/contract/{chain}/{address}"), timeout).and_then(|reply| match reply.status {
                404 => Ok(Lookup { kind: None }),
                200 => serde_json::from_slice(&reply.body)
                    .map_err(|_| Error::new(Fault::Other, "its reply is not Sourcify's")),
                _ => Err(reply.refusal()),
            });
        let named =
            |error: Error| Error::new(error.fault, format!("the source service at {} failed: {error}", self.0.name()));
        Ok(matches!(lookup.map_err(named)?.kind.as_deref(), Some("match" | "exact_match")))
    }
}
