//! Reads deployed contracts from EVM nodes for evmgate.
//!
//! A [`Node`] is a blocking JSON-RPC client that waits out a node's passing faults. No error or message of this
//! crate holds more of a URL than its scheme, domain and port.

mod activity;
mod endpoint;
mod error;
mod funding;
mod history;
mod labels;
mod ledger;
mod mixers;
pub mod networks;
mod node;
mod optional;
mod proxy;
mod retry;
mod sourcify;
mod traces;

pub use alloy_primitives::{Address, B256, Bytes};

pub use crate::activity::{Activity, Block, Creation, Payment, Untraced};
pub use crate::endpoint::{Endpoint, Reply};
pub use crate::error::{Error, Fault};
pub use crate::funding::{Sight, Tracer};
pub use crate::labels::Labels;
pub use crate::ledger::{Funding, Ledger, Moment};
pub use crate::node::{At, Node};
pub use crate::proxy::{Deployed, Hop, HopKind, foreign_format, is_delegation};
pub use crate::retry::Backoff;
pub use crate::sourcify::Sourcify;
