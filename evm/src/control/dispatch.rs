//! Finds the entry points by running the dispatcher with the selector left open. Covers solc's chains and binary
//! searches and Vyper's hash tables. Whatever is not recognised stays part of the fallback.

use evmgate_plugin_api::{NONE, U256, abi, op};

use crate::code::{Code, PUSH, halts};
use crate::words::Words;

/// Far more than a dispatcher for a thousand functions takes.
const MOST_STEPS: usize = 400_000;
const MOST_BUCKETS: u64 = 1024;
const MEMORY: usize = 96;

/// An edge between basic blocks.
type Edge = (u32, u32);

pub struct Entry {
    pub kind: u16,
    pub selector: u32,
    /// Sorted. A block that starts one of these edges has no others.
    route: Vec<Edge>,
}

impl Entry {
    pub fn constructor() -> Self {
        Self { kind: abi::FUNCTION_CONSTRUCTOR, selector: 0, route: Vec::new() }
    }

    pub fn routed_from(&self, block: u32) -> &[Edge] {
        let rest = &self.route[self.route.partition_point(|edge| edge.0 < block)..];
        &rest[..rest.partition_point(|edge| edge.0 == block)]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Known(U256),
    /// The first word of the calldata.
    Head,
    Selector,
    /// Computed from the selector.
    Hashed,
    /// Non-zero exactly when the selector's being this one equals the flag.
    Is(u32, bool),
    /// A test that only narrows the search.
    Narrowing,
    /// Non-zero exactly when the calldata's being empty equals the flag.
    Empty(bool),
    Size,
    Unknown,
}

#[derive(Clone)]
struct Path {
    block: u32,
    /// The next instruction within the block.
    position: usize,
    stack: Vec<Item>,
    memory: [u8; MEMORY],
    /// Early Vyper extracts the selector by storing the head at 28 and loading from 0.
    selector_in_memory: bool,
    route: Vec<Edge>,
    /// Once the selector has matched, its entry. The walk goes on, as a table may still hold the function's address.
    entry: Option<usize>,
}

struct Search<'a> {
    code: &'a Code<'a>,
    words: &'a Words,
    pending: Vec<Path>,
    entries: Vec<Entry>,
    fallback: Vec<Edge>,
    steps: usize,
}

/// The selected functions in order of selector, then `receive` if there is one, then the fallback.
pub fn entries(code: &Code, words: &Words) -> Vec<Entry> {
    let start = Path {
        block: 0,
        position: 0,
        stack: Vec::new(),
        memory: [0; MEMORY],
        selector_in_memory: false,
        route: Vec::new(),
        entry: None,
    };
    let mut search = Search { code, words, pending: vec![start], entries: Vec::new(), fallback: Vec::new(), steps: 0 };
    while let Some(mut path) = search.pending.pop() {
        while search.step(&mut path).is_some() && search.steps < MOST_STEPS {}
        if search.steps >= MOST_STEPS {
            (search.entries, search.fallback, search.pending) = Default::default();
        }
    }
    let mut entries = search.entries;
    entries.sort_by_key(|entry| (entry.kind, entry.selector));
    entries.push(Entry { kind: abi::FUNCTION_FALLBACK, selector: 0, route: search.fallback });
    for entry in &mut entries {
        entry.route.sort_unstable();
        entry.route.dedup();
    }
    entries
}

impl Path {
    fn go(&mut self, block: u32) {
        (self.block, self.position) = (block, 0);
    }

    fn along(&self, block: u32) -> Self {
        let mut path = self.clone();
        path.route.push((self.block, block));
        path.go(block);
        path
    }

    fn known(&mut self) -> Option<Option<usize>> {
        Some(match self.stack.pop()? {
            Item::Known(word) => word.try_into().ok(),
            _ => None,
        })
    }
}

impl Search<'_> {
    /// Runs one instruction. `None` ends the path.
    fn step(&mut self, path: &mut Path) -> Option<()> {
        self.steps += 1;
        let Some(instruction) = self.code.block(path.block).get(path.position) else {
            path.go(path.block + 1);
            return Some(());
        };
        path.position += 1;
        let below_top = |depth: u16| path.stack.len().checked_sub(usize::from(depth) + 1);
        let result = match instruction.op {
            PUSH | op::PC => Item::Known(self.words.get(instruction.argument)?),
            dup @ op::DUP1..=op::DUP16 => path.stack[below_top(dup - op::DUP1)?],
            swap @ op::SWAP1..=op::SWAP16 => {
                let (top, other) = (below_top(0)?, below_top(swap - op::SWAP1 + 1)?);
                path.stack.swap(top, other);
                return Some(());
            }
            op::JUMPDEST => return Some(()),
            op::POP => return path.stack.pop().map(drop),
            op::JUMP => return self.jump(path),
            op::JUMPI => return self.branch(path),
            op::MSTORE | op::CODECOPY => return self.store(path, instruction.op),
            op::MLOAD => match path.known()? {
                Some(0) if path.selector_in_memory => Item::Selector,
                Some(at) if at <= MEMORY - 32 => Item::Known(U256::from_be_slice(&path.memory[at..at + 32])),
                _ => return None,
            },
            op::CALLDATALOAD => (path.known()? == Some(0)).then_some(Item::Head)?,
            op::CALLDATASIZE => Item::Size,
            op::RETURNDATASIZE => Item::Known(U256::ZERO),
            op::CALLVALUE | op::ADDRESS | op::IMMUTABLE => Item::Unknown,
            pure if op::is_pure(pure) && op::stack_effect(pure)?.0 <= 2 => {
                let first = path.stack.pop()?;
                let second = if op::stack_effect(pure)?.0 == 2 { path.stack.pop()? } else { Item::Known(U256::ZERO) };
                if let Some(buckets) = bucket_count(pure, first, second).filter(|_| path.entry.is_none()) {
                    self.steps += buckets as usize * (1 + path.route.len() + path.stack.len());
                    self.pending.extend((0..buckets).map(|bucket| {
                        let mut fork = path.clone();
                        fork.stack.push(Item::Known(U256::from(bucket)));
                        fork
                    }));
                    return None;
                }
                combine(pure, first, second)
            }
            _ => return None,
        };
        path.stack.push(result);
        (path.stack.len() <= 64).then_some(())
    }

    fn store(&self, path: &mut Path, operation: u16) -> Option<()> {
        let at = path.known()??;
        let bytes = if operation == op::CODECOPY {
            let (from, size) = (path.known()??, path.known()??);
            self.code.bytes.get(from..from.checked_add(size)?)?.to_vec()
        } else {
            match path.stack.pop()? {
                Item::Known(word) => word.to_be_bytes_vec(),
                Item::Head if at == 28 => {
                    path.selector_in_memory = true;
                    return Some(());
                }
                _ => return None,
            }
        };
        path.selector_in_memory &= at >= 32;
        path.memory.iter_mut().skip(at).zip(bytes).for_each(|(cell, byte)| *cell = byte);
        Some(())
    }

    fn jump(&mut self, path: &mut Path) -> Option<()> {
        let target = self.code.destination(path.known()??.try_into().ok()?)?;
        let from_table = self.code.block(path.block).iter().any(|instruction| instruction.op == op::CODECOPY)
            || path.entry.is_some() && path.memory[..32] != [0; 32];
        if from_table && self.code.pushed_target(path.block).is_none() {
            if let Some(entry) = path.entry {
                self.entries[entry].route.push((path.block, target));
                return None;
            }
            path.route.push((path.block, target));
            self.fallback.push((path.block, target));
        } else if path.entry.is_some() {
            return None;
        }
        path.go(target);
        Some(())
    }

    fn branch(&mut self, path: &mut Path) -> Option<()> {
        let taken = path.known()?.and_then(|pc| self.code.destination(pc.try_into().ok()?));
        let side = |truth: bool| if truth { taken } else { Some(path.block + 1) };
        let (yes, no) = (side(true), side(false));
        let side = |truth: bool| if truth { yes } else { no };
        let (kind, selector, truth) = match (path.stack.pop()?, path.entry) {
            (Item::Known(word), None) => return side(!word.is_zero()).map(|next| path.go(next)),
            (Item::Is(selector, truth), None) => (abi::FUNCTION_SELECTED, selector, truth),
            (Item::Selector, None) => (abi::FUNCTION_SELECTED, 0, false),
            (Item::Empty(truth), None) => (abi::FUNCTION_RECEIVE, 0, truth),
            (Item::Size, None) => (abi::FUNCTION_RECEIVE, 0, false),
            (Item::Narrowing, None) => {
                self.steps += path.route.len();
                self.pending.extend([yes, no].into_iter().flatten().map(|next| path.along(next)));
                return None;
            }
            _ => {
                let mut open = [yes, no].into_iter().flatten().filter(|&block| !self.rejects(block));
                return open.next().filter(|_| open.next().is_none()).map(|next| path.go(next));
            }
        };
        let (matched, other) = (path.along(side(truth)?), side(!truth)?);
        self.steps += path.route.len() / 16;
        if !self.entries.iter().any(|entry| (entry.kind, entry.selector) == (kind, selector)) {
            self.entries.push(Entry { kind, selector, route: matched.route.clone() });
            self.pending.push(Path { entry: Some(self.entries.len() - 1), ..matched });
        }
        self.fallback.push((path.block, other));
        path.route.push((path.block, other));
        path.go(other);
        Some(())
    }

    /// Whether the block fails at once, or after one jump.
    fn rejects(&self, block: u32) -> bool {
        let fails = |block: u32| matches!(self.code.last(block).op, op::REVERT | op::INVALID);
        let last = self.code.last(block).op;
        let jumps_to_failure =
            || self.code.pushed_target(block).is_some_and(|push| push.label == NONE || fails(push.label));
        if halts(last) { fails(block) } else { last == op::JUMP && jumps_to_failure() }
    }
}

fn bucket_count(operation: u16, first: Item, second: Item) -> Option<u64> {
    let count = match (operation, first, second) {
        (op::MOD, Item::Selector | Item::Hashed, Item::Known(count)) => count,
        (op::AND, Item::Selector, Item::Known(mask)) | (op::AND, Item::Known(mask), Item::Selector) => {
            Some(mask.wrapping_add(U256::ONE)).filter(|count| count.is_power_of_two())?
        }
        _ => return None,
    };
    count.try_into().ok().filter(|count| (1..=MOST_BUCKETS).contains(count))
}

fn combine(operation: u16, first: Item, second: Item) -> Item {
    use Item::{Empty, Hashed, Head, Is, Known, Narrowing, Selector, Size, Unknown};
    let commutes = matches!(operation, op::EQ | op::XOR | op::SUB | op::AND | op::MUL);
    let number = |word: U256| u32::try_from(word).ok();
    match (operation, first, second) {
        (_, Known(a), Known(b)) => op::evaluate(operation, [a, b, U256::ZERO]).map_or(Unknown, Known),
        (_, Known(_), _) if commutes => combine(operation, second, first),
        (op::SHR, Known(count), Head) if number(count) == Some(224) => Selector,
        (op::DIV, Head, Known(scale)) if scale == U256::ONE << 224usize => Selector,
        (op::AND, Selector, Known(mask)) if number(mask) == Some(u32::MAX) => Selector,
        (op::EQ | op::XOR | op::SUB, Selector, Known(word)) => {
            number(word).map_or(Unknown, |it| Is(it, operation == op::EQ))
        }
        (op::ISZERO, Selector, _) => Is(0, true),
        (op::ISZERO, Is(selector, truth), _) => Is(selector, !truth),
        (op::ISZERO, Size, _) => Empty(true),
        (op::ISZERO, Empty(truth), _) => Empty(!truth),
        (op::ISZERO, Narrowing, _) => Narrowing,
        (op::AND, matched @ Is(_, true), Narrowing) | (op::AND, Narrowing, matched @ Is(_, true)) => matched,
        (op::LT | op::GT, Selector, Known(_)) | (op::LT | op::GT, Known(_), Selector) => Narrowing,
        (op::LT | op::GT, Size, Known(size)) | (op::LT | op::GT, Known(size), Size) if size <= U256::from(4) => {
            Narrowing
        }
        (op::MUL, Selector, Known(_)) | (op::SHR, Known(_), Hashed) => Hashed,
        _ => Unknown,
    }
}
