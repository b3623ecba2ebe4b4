//! A term as a baseline holds it: a short hash of its shape and of the names in it.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap, HashSet};

use alloy_primitives::hex;
use serde::{Deserialize, Serialize};

/// How many guesses at what was renamed to what are tried for one fact.
const MOST_GUESSES: usize = 200;

#[derive(Clone, Default)]
pub struct Fact {
    pub key: String,
    /// These two are known only for code that has just been examined.
    shape: [u8; 16],
    pub names: Vec<String>,
}

fn key<'a>(shape: &[u8], names: impl Iterator<Item = &'a str>) -> String {
    let mut hash = blake3::Hasher::new();
    hash.update(shape);
    names.for_each(|name| _ = hash.update(name.as_bytes()).update(b" "));
    hex::encode(&hash.finalize().as_bytes()[..6])
}

impl Fact {
    pub fn new(shape: [u8; 16], names: Vec<String>) -> Self {
        Self { key: key(&shape, names.iter().map(|it| &**it)), shape, names }
    }

    pub fn of_text(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hash = blake3::Hasher::new();
        parts.into_iter().for_each(|part| _ = hash.update(part.as_ref()).update(b"\0"));
        Self { key: key(hash.finalize().as_bytes(), std::iter::empty()), ..Self::default() }
    }
}

impl Ord for Fact {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Fact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fact {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Fact {}

/// Written on one line.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Facts(pub BTreeSet<Fact>);

impl Facts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<String> for Facts {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(|key| Fact { key: key.to_owned(), ..Fact::default() }).collect())
    }
}

impl From<Facts> for String {
    fn from(facts: Facts) -> Self {
        facts.0.iter().map(|fact| &*fact.key).collect::<Vec<_>>().join(" ")
    }
}

/// Finds out which of today's names are earlier ones: those that, put back, give the earlier hashes.
pub struct Renaming<'a> {
    /// The earlier facts' keys and names.
    keys: HashSet<&'a str>,
    names: HashSet<&'a str>,
    /// The earlier names that the code no longer has.
    gone: Vec<&'a str>,
    earlier: HashMap<&'a str, &'a str>,
}

impl<'a> Renaming<'a> {
    pub fn new(facts: impl Iterator<Item = &'a Fact>, names: &'a str, is_gone: impl Fn(&str) -> bool) -> Self {
        Self {
            keys: facts.map(|fact| &*fact.key).collect(),
            names: names.split_whitespace().collect(),
            gone: names.split_whitespace().filter(|name| is_gone(name)).collect(),
            earlier: HashMap::new(),
        }
    }

    pub fn learn(&mut self, fact: &'a Fact) {
        if !self.gone.is_empty() {
            self.guess(fact, &mut { MOST_GUESSES });
        }
    }

    fn guess(&mut self, fact: &'a Fact, guesses: &mut usize) -> bool {
        let is_new = |name: &&String| !self.names.contains(name.as_str()) && !self.earlier.contains_key(name.as_str());
        let Some(name) = fact.names.iter().find(is_new) else { return self.keys.contains(&*self.undo(fact).key) };
        for index in 0..self.gone.len() {
            let Some(left) = guesses.checked_sub(1) else { return false };
            *guesses = left;
            let old = self.gone.remove(index);
            self.earlier.insert(name, old);
            if self.guess(fact, guesses) {
                return true;
            }
            self.earlier.remove(name.as_str());
            self.gone.insert(index, old);
        }
        false
    }

    /// The fact as it was before the renaming.
    pub fn undo(&self, fact: &Fact) -> Fact {
        let names = fact.names.iter().map(|name| self.earlier.get(name.as_str()).copied().unwrap_or(name));
        Fact { key: if fact.names.is_empty() { fact.key.clone() } else { key(&fact.shape, names) }, ..Fact::default() }
    }
}
