//! Earlier findings beside today's: which are the same bug still, which have become another, and which are gone.

use std::collections::{BTreeMap, BTreeSet};

use super::legacy;
use super::matching::{self, Key, Today};
use super::record::Record;
use crate::finding::Level;

pub struct Comparison<'a> {
    pub old: &'a [Record],
    new: &'a [Record],
    pub pairs: BTreeMap<Key<'a>, Key<'a>>,
    /// Of today's that are paired, those that are another or a worse bug by now, and how.
    changes: BTreeMap<Key<'a>, &'static str>,
}

fn change(
    old: &[Record],
    (before, old_entry): Key,
    new: &[Record],
    (index, entry): Key,
    today: &Today,
) -> Option<&'static str> {
    let [before, now] = [(&old[before], old_entry), (&new[index], entry)].map(|(it, entry)| (it, &it.reached[entry]));
    if now.1.level > before.1.level || now.1.level == before.1.level && now.1.ways > before.1.ways {
        return Some("has become worse");
    }
    match (&before.1.basis, &now.1.basis) {
        (Some(before), Some(now)) => before.difference(now).map(|it| it.phrase()),
        (_, None) => None,
        _ if legacy::is_unchanged(before, now, entry, today) => None,
        _ => Some("its function has been edited since an earlier evmgate accepted it"),
    }
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a [Record], new: &'a [Record], today: &Today) -> Self {
        let pairs = matching::pair(old, new, today);
        let changes = pairs.iter().filter_map(|(&now, &before)| Some((now, change(old, before, new, now, today)?)));
        Self { old, new, changes: changes.collect(), pairs }
    }

    /// The earlier record that holds this entry point at this site.
    pub fn earlier(&self, record: usize, entry: &str) -> Option<&'a Record> {
        self.pairs.get(&self.key(record, entry)?).map(|key| &self.old[key.0])
    }

    fn key(&self, record: usize, entry: &str) -> Option<Key<'a>> {
        self.new[record].reached.get_key_value(entry).map(|(entry, _)| (record, &**entry))
    }

    pub fn change(&self, record: usize, entry: &str) -> Option<&'static str> {
        self.changes.get(&self.key(record, entry)?).copied()
    }

    /// The earlier record and entry point, if the flaw is still the same.
    pub fn accepts(&self, record: usize, entry: &str) -> Option<Key<'a>> {
        self.pairs.get(&self.key(record, entry)?).copied().filter(|_| self.change(record, entry).is_none())
    }

    /// As `accepts`, but also for a new contract that inherits the function and makes it no worse.
    pub fn accepts_or_inherits(&self, record: usize, entry: &str) -> Option<Key<'a>> {
        let (reached, function) =
            (&self.new[record].reached, |entry: &'_ str| Some(entry.split_once('.')?.1.to_owned()));
        let inherits = |other: &String| {
            let key = self
                .accepts(record, other)
                .filter(|_| function(other).is_some() && function(other) == function(entry))?;
            let (before, now) = (&self.old[key.0].reached[key.1], reached.get(entry)?);
            (now.level <= before.level && before.basis.as_ref()?.difference(now.basis.as_ref()?).is_none())
                .then_some(key)
        };
        self.accepts(record, entry).or_else(|| reached.keys().find_map(inherits))
    }

    /// The earlier ones that are still found. What has become a mere note is not.
    pub fn remaining(&self) -> BTreeMap<Key<'a>, Level> {
        let level = |records: &[Record], (index, entry): Key| records[index].reached[entry].level;
        let levels = self.pairs.iter().map(|(&new, &old)| (old, level(self.new, new)));
        levels.filter(|&(old, now)| now >= level(self.old, old).min(Level::Warning)).collect()
    }

    pub fn gone(&self) -> impl Iterator<Item = &'a Record> {
        let remaining: BTreeSet<usize> = self.remaining().into_keys().map(|(index, _)| index).collect();
        self.old.iter().enumerate().filter(move |(index, _)| !remaining.contains(index)).map(|(_, record)| record)
    }
}
