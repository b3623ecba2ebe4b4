//! The addresses in a contract's code and storage, which are often its victims.

use alloy_primitives::U256;
use evmgate_chain::{Address, At, Error, Labels, Node};

use super::alert::{Mention, Subject};
use super::flood;
use crate::threads;

const SLOTS: usize = 20;
/// Each costs a request.
const MOST_LOOKED_UP: usize = 64;
const MOST_MENTIONS: usize = 100;
/// Smaller numbers are amounts.
const SHORTEST_ADDRESS_BITS: usize = 128;

pub fn find(
    node: &Node,
    labels: &Labels,
    subject: &Subject,
    in_code: &[Address],
    at: At,
) -> Result<Vec<Mention>, Error> {
    // Each with where it is, and whether it is surely an address rather than part of a hash or of packed fields.
    let mut found: Vec<(Address, &str, bool)> = in_code.iter().map(|&address| (address, "code", true)).collect();
    for word in threads::map(SLOTS, |slot| node.storage(subject.address, U256::from(slot), at)) {
        let word = word?;
        let is_whole = (SHORTEST_ADDRESS_BITS..=160).contains(&word.bit_len()) && word.count_zeros() > 100;
        let ends = [word, word >> (8 * word.byte_len().saturating_sub(20))].map(|it| Address::from_word(it.into()));
        found.extend(ends.into_iter().filter(|it| !it.is_zero()).map(|address| (address, "storage", is_whole)));
    }
    let mut distinct: Vec<Address> = found.iter().map(|&(address, ..)| address).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let has_code = threads::map(distinct.len().min(MOST_LOOKED_UP), |index| {
        node.code(distinct[index], at).map(|it| !it.is_empty())
    });
    let has_code = has_code.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mention = |(index, &address): (usize, &Address)| {
        let places = found.iter().filter(|(own, ..)| *own == address);
        let mut tags = labels.tags(subject.chain, address);
        tags.extend((subject.deployer == Some(address)).then(|| "deployer".to_owned()));
        let is_address =
            !tags.is_empty() || has_code.get(index) == Some(&true) || places.clone().any(|&(.., is_sure)| is_sure);
        tags.extend(has_code.get(index).map(|&has_code| if has_code { "contract" } else { "account" }.to_owned()));
        let mut found_in: Vec<String> = places.map(|&(_, place, _)| place.to_owned()).collect();
        found_in.dedup();
        is_address.then_some(Mention { address, found_in, tags })
    };
    let mentions = distinct.iter().enumerate().filter_map(mention).collect();
    let is_labelled = |it: &Mention| !labels.tags(subject.chain, it.address).is_empty();
    Ok(flood::shorten(mentions, MOST_MENTIONS, |it| (!is_labelled(it), it.tags.is_empty())))
}
