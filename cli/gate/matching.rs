//! Tells which of today's findings are earlier ones, after the code has been edited.
//!
//! The unit is a site as one entry point reaches it. Each earlier one answers for at most one of today's, so a second
//! bug, a copy and a new way in are all left over.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use evmgate_project::{TokenKind, tokens};
use similar::{Algorithm, capture_diff_slices, get_diff_ratio};

use super::outline::{Outline, words};
use super::record::{Reach, Record};
use crate::policy::Tree;

/// The share of its words that an edited statement keeps.
const LEAST_LIKENESS: f32 = 0.65;
const MOST_WORDS: usize = 500;

/// A record's index, and one of its entry points.
pub type Key<'a> = (usize, &'a str);

/// Today's sources, to see what has become of an earlier finding's code.
pub struct Today<'a> {
    pub tree: Tree<'a>,
    outlines: RefCell<HashMap<PathBuf, Rc<Outline>>>,
}

impl<'a> Today<'a> {
    pub fn new(tree: Tree<'a>) -> Self {
        Self { tree, outlines: RefCell::default() }
    }

    pub fn outline(&self, path: &Path) -> Rc<Outline> {
        let read = || Rc::new(Outline::of(&self.tree.text(path).ok().flatten().unwrap_or_default()));
        self.outlines.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }
}

#[derive(Clone, Copy)]
struct Side<'a> {
    key: Key<'a>,
    record: &'a Record,
    reach: &'a Reach,
}

fn sides(records: &[Record]) -> Vec<Side<'_>> {
    let mut sides = Vec::new();
    for (index, record) in records.iter().enumerate() {
        sides.extend(record.reached.iter().map(|(entry, reach)| Side { key: (index, entry), record, reach }));
    }
    sides
}

fn likeness(old: &str, new: &str) -> f32 {
    if old == new {
        return 1.0;
    }
    let [old, new] = [old, new].map(|code| words(code).into_iter().take(MOST_WORDS).collect::<Vec<_>>());
    get_diff_ratio(&capture_diff_slices(Algorithm::Myers, &old, &new), old.len(), new.len())
}

/// Whether the cause now concerns another variable, as opposed to the same one renamed.
fn has_other_cause(old: Side, new: Side, file: &Outline) -> bool {
    let Some(variable) = words(&old.reach.cause).into_iter().find(|&word| word != "delete") else { return false };
    // Where the source map is vague, the statement shown may not be the write.
    let start: Vec<_> = tokens(&new.reach.cause).take(2).collect();
    let is_write = matches!(&start[..], [name, next] if name.text == "delete"
        || name.kind == TokenKind::Word && next.kind == TokenKind::Punctuation && next.text != "(");
    is_write
        && !words(&new.reach.cause).contains(&variable)
        && file.statements.iter().any(|statement| words(&statement.code).contains(&variable))
}

/// Whether `new` is `old`, given that one entry point reaches both.
fn is_same(old: Side, new: Side, today: &Today) -> bool {
    let (before, now) = (old.record, new.record);
    let is_in_place = (&before.path, &before.contract, &before.function) == (&now.path, &now.contract, &now.function);
    let is_unedited = before.digest == now.digest && (before.code == now.code || !before.digest.is_empty());
    if is_in_place && is_unedited {
        return true;
    }
    let file = today.outline(&before.path);
    let function = || file.of_function(&before.contract, &before.function);
    let copies = function().filter(|statement| statement.code == before.code).count();
    let is_alike = is_unedited || likeness(&before.code, &now.code) >= LEAST_LIKENESS;
    if is_in_place {
        // A statement that is still there and no longer reported was fixed, and answers for no other.
        return match (before.code == now.code, copies) {
            (true, 1) => true,
            (true, _) | (false, 0) => is_alike && !has_other_cause(old, new, &file),
            (false, _) => false,
        };
    }
    let has_left = match () {
        () if before.contract.is_empty() && before.function.is_empty() => !today.tree.has(&before.path),
        () if before.path != now.path && before.contract == now.contract && !now.contract.is_empty() => {
            !file.declares(&before.contract, "")
        }
        () => copies == 0,
    };
    has_left && is_alike
}

/// Whether both have a basis, by which `new` is the same bug as `old`.
fn has_same_basis(old: Side, new: Side) -> bool {
    old.reach.basis.as_ref().zip(new.reach.basis.as_ref()).is_some_and(|(old, new)| old.difference(new).is_none())
}

/// With two files there may be two contracts of one name.
fn is_namesake(before: &Record, now: &Record, today: &Today) -> bool {
    before.path != now.path && before.contract == now.contract && today.tree.has(&before.path)
}

/// Whether `new` is `old` shown at another place, as another compiler or optimizer may map unchanged code.
fn is_displaced(old: Side, new: Side, today: &Today) -> bool {
    let (before, now) = (old.record, new.record);
    let entry = |side: Side<'_>| {
        if side.reach.digest.is_empty() { side.record.digest.clone() } else { side.reach.digest.clone() }
    };
    let file = today.outline(if today.tree.has(&before.path) { &before.path } else { &now.path });
    let is_unedited =
        || file.of_function(&before.contract, &before.function).any(|it| file.digest(it) == before.digest);
    // Code that the source map loses is shown at the contract's name, which says nothing of where it is.
    let is_lost =
        before.path == now.path && [before, now].iter().any(|it| !it.contract.is_empty() && it.code.is_empty());
    is_lost || !is_namesake(before, now, today) && !entry(old).is_empty() && entry(old) == entry(new) && is_unedited()
}

/// Whether `new` is `old` in a contract or function that has only been renamed.
fn is_renamed(old: Side, new: Side, today: &Today, contracts: &HashSet<&str>) -> bool {
    let (before, now, file) = (old.record, new.record, today.outline(&old.record.path));
    let (contract, signature) = old.key.1.split_once('.').unwrap_or_default();
    let (function, parameters) = signature.split_at(signature.find('(').unwrap_or(signature.len()));
    let contract = if contract == before.contract { &now.contract } else { contract };
    let function = if function == before.function { &now.function } else { function };
    let has_left = (before.path == now.path || !today.tree.has(&before.path))
        && (before.contract == now.contract
            || !file.declares(&before.contract, "") && !contracts.contains(&*before.contract));
    if old.key.1 == before.contract {
        return has_left && before.contract != now.contract && new.key.1 == now.contract && has_same_basis(old, new);
    }
    has_left
        && !before.digest.is_empty()
        && !file.declares(&before.contract, &before.function)
        && new.key.1 == format!("{contract}.{function}{parameters}")
}

/// Whether an entry point of the same contract has only been renamed, wherever the site is.
fn is_entry_renamed(old: Side, new: Side, today: &Today) -> bool {
    let [before, now] = [old, new].map(|side| side.key.1.split(['.', '(']).collect::<Vec<_>>());
    let ([contract, function, parameters @ ..], [same, _, own @ ..]) = (&before[..], &now[..]) else { return false };
    (contract, parameters) == (same, own)
        && new.reach.basis.as_ref().is_some_and(|basis| basis.lacks_entry(function))
        && !is_namesake(old.record, new.record, today)
}

/// Of several that could be the same, the likeliest has the highest.
fn closeness(old: Side, new: Side) -> f32 {
    let same = |is_same: bool| f32::from(u8::from(is_same));
    8.0 * likeness(&old.record.code, &new.record.code)
        + 2.0 * likeness(&old.reach.cause, &new.reach.cause)
        + same(old.record.digest == new.record.digest)
        + same(old.record.path.file_name() == new.record.path.file_name())
        + 0.1 * same(old.reach.level == new.reach.level)
}

struct Pairing<'a> {
    old: Vec<Side<'a>>,
    new: Vec<Side<'a>>,
    pairs: BTreeMap<Key<'a>, Key<'a>>,
    taken: HashSet<Key<'a>>,
}

impl<'a> Pairing<'a> {
    /// Pairs what is still single, has the same rule and `group`, and fits.
    fn pair<Group: Ord>(&mut self, group: impl Fn(Side<'a>) -> Group, fits: impl Fn(Side, Side) -> bool) {
        let group = |side: Side<'a>| (&side.record.rule, &side.record.subject, group(side));
        let mut groups: BTreeMap<_, Vec<Side>> = BTreeMap::new();
        for &old in self.old.iter().filter(|old| !self.taken.contains(&old.key)) {
            groups.entry(group(old)).or_default().push(old);
        }
        let mut candidates = Vec::new();
        for &new in self.new.iter().filter(|new| !self.pairs.contains_key(&new.key)) {
            let fitting = groups.get(&group(new)).into_iter().flatten().filter(|&&old| fits(old, new));
            candidates.extend(fitting.map(|&old| (closeness(old, new), old.key, new.key)));
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, old, new) in candidates {
            if !self.pairs.contains_key(&new) && self.taken.insert(old) {
                self.pairs.insert(new, old);
            }
        }
    }
}

/// For each of today's that was there before, the earlier one.
pub fn pair<'a>(old: &'a [Record], new: &'a [Record], today: &Today) -> BTreeMap<Key<'a>, Key<'a>> {
    let mut pairing = Pairing { old: sides(old), new: sides(new), pairs: BTreeMap::new(), taken: HashSet::new() };
    let contracts: HashSet<&str> = new.iter().map(|record| &*record.contract).collect();
    let is_same = |old: Side, new: Side| is_same(old, new, today);
    let place = |Side { key, record, .. }: Side<'a>| (key.1, &record.path, &record.contract, &record.function);
    // What does the same under the same guards is the same, however it is written now.
    pairing.pair(place, has_same_basis);
    pairing.pair(|side| side.key.1, |old, new| !is_namesake(old.record, new.record, today) && has_same_basis(old, new));
    pairing.pair(place, is_same);
    pairing.pair(|side| side.key.1, is_same);
    pairing.pair(|side| side.key.1, |old, new| is_displaced(old, new, today));
    let is_renamed = |old: Side, new: Side| is_renamed(old, new, today, &contracts);
    pairing.pair(|side| (&side.record.digest, &side.record.code), is_renamed);
    pairing.pair(
        |side| &side.record.path,
        |old, new| (is_renamed(old, new) || is_entry_renamed(old, new, today)) && has_same_basis(old, new),
    );
    pairing.pairs
}
