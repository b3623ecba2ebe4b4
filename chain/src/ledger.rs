//! The accounts that got money from a mixer on one chain.

use std::collections::BTreeMap;

use alloy_primitives::{Address, B256};
use serde::{Deserialize, Serialize};

/// Several years of Tornado Cash's withdrawals. Beyond it the oldest quarter is forgotten.
const CAPACITY: usize = 100_000;

/// A block, and a transaction's place in it.
pub type Moment = (u64, u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Funding {
    pub mixer: String,
    pub mixer_address: Address,
    /// The account that the mixer paid, if that was not the funded one.
    pub via: Option<Address>,
    /// Where the funded account was paid.
    pub chain: u64,
    pub block: u64,
    pub transaction_index: u64,
    pub transaction: B256,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// Each account's first withdrawal.
    direct: BTreeMap<Address, Funding>,
    /// Kept apart, so that an account that pays many cannot push withdrawals out.
    indirect: BTreeMap<Address, Funding>,
    /// The blocks whose withdrawal logs have all been read.
    pub(crate) searched: std::ops::Range<u64>,
    /// Whether it differs from its last saved form in a way that a search would not make up for.
    #[serde(skip)]
    pub is_changed: bool,
}

impl Funding {
    fn moment(&self) -> Moment {
        (self.block, self.transaction_index)
    }
}

impl Ledger {
    pub(crate) fn add(&mut self, account: Address, funding: Funding) {
        let entries = if funding.via.is_none() { &mut self.direct } else { &mut self.indirect };
        if entries.get(&account).is_none_or(|known| funding.moment() < known.moment()) {
            entries.insert(account, funding);
            self.is_changed = true;
        }
        if entries.len() > CAPACITY {
            let mut ages: Vec<_> = entries.iter().map(|(&account, funding)| (funding.block, account)).collect();
            ages.sort_unstable();
            ages[..CAPACITY / 4].iter().for_each(|(_, account)| drop(entries.remove(account)));
        }
    }

    /// How the account was funded no later than `until`.
    pub(crate) fn get(&self, account: Address, until: Option<Moment>, only_direct: bool) -> Option<&Funding> {
        let found = [self.direct.get(&account), self.indirect.get(&account).filter(|_| !only_direct)];
        found.into_iter().flatten().find(|funding| until.is_none_or(|until| funding.moment() <= until))
    }

    /// Forgets this block and all later ones.
    pub(crate) fn rewind(&mut self, block: u64) {
        self.direct.retain(|_, funding| funding.block < block);
        self.indirect.retain(|_, funding| funding.block < block);
        self.searched = self.searched.start.min(block)..self.searched.end.min(block);
        self.is_changed = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_payments_is_bounded_and_spares_withdrawals() {
        let funding = |block, via| Funding {
            mixer: String::new(),
            mixer_address: Address::ZERO,
            via,
            chain: 1,
            block,
            transaction_index: 0,
            transaction: B256::ZERO,
        };
        let account = |number: u64| Address::left_padding_from(&number.to_be_bytes());
        let mut ledger = Ledger::default();
        ledger.add(account(0), funding(0, None));
        let last = CAPACITY as u64 + 5;
        (1..=last).for_each(|number| ledger.add(account(number), funding(number, Some(account(0)))));
        assert!(ledger.indirect.len() <= CAPACITY);
        let is_known = |number| ledger.get(account(number), None, false).is_some();
        assert_eq!([0, 1, last].map(is_known), [true, false, true]);
    }
}
