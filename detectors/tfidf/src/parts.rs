//! What there is to judge in a contract. Tokens and proxies are told by what they do, not by their selectors.

use evmgate_plugin_api::payment::{BALANCE_OF, TRANSFER, TRANSFER_FROM};
use evmgate_plugin_api::{Access, Contract, Function, Id, abi};

use crate::behaviour::{self, actions, logs, role, variety};
use crate::code::{PUSH20, instructions};
use crate::known::Fingerprint;
use crate::ngrams;
use crate::term::{Role, Terms};

pub enum Skip {
    Token,
    Proxy,
    /// It cannot change any other contract.
    Inert,
}

/// The deployed code or the constructor. Each is scored alone and by the same model, so an attack is found in
/// either, and having creation code tells nothing.
pub struct Part<'a> {
    pub is_constructor: bool,
    /// What the n-gram stage reads.
    pub code: &'a [u8],
    /// The code that a list of known code would hold.
    identity: &'a [u8],
    functions: Vec<&'a Function<'a>>,
    /// Whether `functions` are what is left of a token.
    is_remainder: bool,
}

impl<'a> Part<'a> {
    /// All deployed code, without regard to the rules for skipping.
    pub fn whole(contract: &Contract<'a>) -> Self {
        let code = contract.runtime_code.as_slice();
        let functions = contract.entry_points().collect();
        Self { is_constructor: false, code, identity: code, functions, is_remainder: false }
    }

    pub fn runtime(contract: &Contract<'a>) -> Result<Self, Skip> {
        let mut part = Self::whole(contract);
        if is_proxy(contract) {
            return Err(Skip::Proxy);
        }
        if let Some(books) = balances(contract) {
            let keeps_books = |it: &Function| it.live_accesses().any(|access| books.contains(&access.variable_id()));
            let is_called_back = |it: &Function| role(it) != Role::Function && variety(it) > 0;
            part.functions.retain(|it| is_called_back(it) || actions(it).next().is_some() && !keeps_books(it));
            if !part.functions.iter().any(|it| is_called_back(it) || variety(it) >= 3 && !logs(it)) {
                return Err(Skip::Token);
            }
            part.is_remainder = true;
        }
        // Without its creation code, an idle stub may be what an attack in a constructor left behind.
        let is_library = part.code.first() == Some(&PUSH20);
        if (is_library || !contract.creation_code.is_empty()) && is_inert(contract) {
            return Err(Skip::Inert);
        }
        Ok(part)
    }

    /// `None` unless the constructor is known and can change other contracts.
    pub fn constructor(contract: &Contract<'a>) -> Option<Self> {
        let constructor = contract.functions.iter().find(|it| it.kind == abi::FUNCTION_CONSTRUCTOR)?;
        actions(constructor).next()?;
        let creation = contract.creation_code.as_slice();
        let end = own_blocks(constructor).map(|(_, last)| last + 1).max()?;
        let identity = &creation[..end.min(creation.len())];
        // Where nothing is left to run later, the contracts that it makes are the point of it.
        let code = if is_inert(contract) { creation } else { identity };
        Some(Self { is_constructor: true, code, identity, functions: vec![constructor], is_remainder: false })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.identity)
    }

    /// All its terms, given those of the n-gram stage.
    pub fn terms(&self, ngrams: Terms) -> Terms {
        let mut terms = if self.is_remainder { ngrams::terms(&self.reached_code()) } else { ngrams };
        behaviour::add(&mut terms, self.code, &self.functions);
        terms
    }

    fn reached_code(&self) -> Vec<u8> {
        let mut blocks: Vec<_> = self.functions.iter().flat_map(|function| own_blocks(function)).collect();
        blocks.sort_unstable();
        blocks.dedup();
        let bytes = |&(first, last): &(usize, usize)| {
            let operand = instructions(&self.code[last.min(self.code.len())..]).next().map_or(0, |it| it.operand.len());
            self.code.get(first..=last + operand).unwrap_or_default()
        };
        blocks.iter().flat_map(bytes).copied().collect()
    }
}

/// The first and last instruction of each block that is not in a linked library.
fn own_blocks<'a>(function: &'a Function) -> impl Iterator<Item = (usize, usize)> + 'a {
    let own = function.blocks.iter().filter(|block| function.frames.at(block.frame).code == 0);
    own.map(|block| (block.pc as usize, block.last_pc as usize))
}

fn is_inert(contract: &Contract) -> bool {
    contract.entry_points().all(|it| !it.is(abi::FUNCTION_INCOMPLETE) && actions(it).next().is_none())
}

/// Its fallback passes calls on, and it does nothing else to other contracts.
fn is_proxy(contract: &Contract) -> bool {
    let forwards = |it: &Function| actions(it).any(|call| call.input_size().comes_from(abi::FROM_SIZE));
    contract.entry_points().any(|it| it.kind == abi::FUNCTION_FALLBACK && forwards(it))
        && contract
            .entry_points()
            .all(|it| !it.is(abi::FUNCTION_INCOMPLETE) && actions(it).all(|call| call.is_delegated()))
}

/// A token's balances: what `balanceOf` reads by account, if a transfer changes it for two accounts and logs that.
fn balances(contract: &Contract) -> Option<Vec<Id>> {
    let function =
        |selector| contract.entry_points().find(|it| it.kind == abi::FUNCTION_SELECTED && it.selector == selector);
    let is_by_account = |access: &Access| access.slot().comes_from(abi::FROM_CALLDATA);
    let books: Vec<Id> = function(BALANCE_OF)?.reads().filter(is_by_account).map(Access::variable_id).collect();
    let moves = |transfer: &Function| {
        let mut writes = transfer.writes().filter(|it| books.contains(&it.variable_id()));
        let credit = writes.clone().find(is_by_account);
        logs(transfer) && credit.is_some_and(|credit| writes.any(|debit| !debit.slot().equals(credit.slot())))
    };
    [TRANSFER, TRANSFER_FROM].into_iter().filter_map(function).any(moves).then_some(books)
}
