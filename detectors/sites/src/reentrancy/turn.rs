//! What the attacker can get to during one call.

use std::rc::Rc;

use evmgate_plugin_api::payment::pays_out;
use evmgate_plugin_api::{Access, Function, Id, Known, NONE, StorageState, Value, abi, op};
use smallvec::SmallVec;

use super::across::{Accounts, Readers};
use super::control::is_callers;
use super::influence::Sign;
use super::reentry::{Attempt, Memo, Reentry};
use super::update::Update;

/// All that limits the attacker.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Obstacles {
    pub held: StorageState,
    pub standing: u16,
    pub barred: Vec<Id>,
    /// The function that makes the call, if it is an initializer.
    pub initializer: Option<Id>,
}

/// Equal for two accesses that overlap the same others: variable, bytes, and the keys that are constants.
#[derive(PartialEq, Eq, Hash)]
pub struct Field(Id, u32, SmallVec<[Id; 4]>);

impl Field {
    pub fn of(access: Access) -> Self {
        let keys = match access.variable().root {
            NONE => SmallVec::from_slice(&[access.value().function().id, access.slot().id()]),
            _ => access.keys().map(|key| if key.is_constant() { key.id() } else { NONE }).collect(),
        };
        Self(access.variable_id(), access.bytes(), keys)
    }
}

/// What has been worked out under one set of obstacles.
pub struct Scope<'a> {
    obstacles: Obstacles,
    attempts: Memo<Id, Rc<Attempt>>,
    effects: Memo<Id, bool>,
    shown: Memo<Field, bool>,
    releases: Memo<(Field, Known), bool>,
    /// Also by whether the entry is the caller's.
    rivals: Memo<(Field, bool), Option<Access<'a>>>,
    pub readers: Memo<(Field, Sign, Accounts), Readers<'a>>,
}

impl Scope<'_> {
    pub fn new(obstacles: Obstacles) -> Self {
        Self {
            obstacles,
            attempts: Memo::new(),
            effects: Memo::new(),
            shown: Memo::new(),
            releases: Memo::new(),
            rivals: Memo::new(),
            readers: Memo::new(),
        }
    }
}

pub struct Turn<'a, 'r> {
    pub reentry: &'r Reentry<'a>,
    pub scope: Rc<Scope<'a>>,
}

/// Losing one's own deposit to `write` is no attack.
pub fn is_own_deposit(write: Access, other: Access) -> bool {
    is_callers(write)
        && is_callers(other)
        && Update::of(other).is_some_and(|it| it.amount.uncast().op() == op::CALLVALUE)
}

impl<'a> Turn<'a, '_> {
    fn attempt(&self, function: &'a Function<'a>) -> Rc<Attempt> {
        Rc::clone(&self.scope.attempts.get(function.id, || self.reentry.attempt(function, &self.scope.obstacles.held)))
    }

    /// Whether the attacker can get this operation to run, in a call that then succeeds.
    pub fn reaches(&self, value: Value<'a>) -> bool {
        let (function, Obstacles { held, standing, barred, initializer }) = (value.function(), &self.scope.obstacles);
        // A contract that is in use has been initialized.
        let is_spent = function.is(abi::FUNCTION_INITIALIZER) && Some(function.id) != *initializer;
        function.kind != abi::FUNCTION_CONSTRUCTOR
            && !is_spent
            && value.block().reach() <= *standing
            && !barred.contains(&function.id)
            && (held.is_empty() || self.attempt(function).succeeding[value.block().index()])
    }

    pub fn reads_of(&self, access: Access<'a>) -> impl Iterator<Item = Access<'a>> {
        self.uses(access, access.variable().reads)
    }

    fn writes_to(&self, access: Access<'a>) -> impl Iterator<Item = Access<'a>> {
        self.uses(access, access.variable().writes)
    }

    fn uses(&self, access: Access<'a>, uses: abi::Table<'a, abi::Use>) -> impl Iterator<Item = Access<'a>> {
        let all = uses.iter().map(|place| self.reentry.contract.access(place));
        all.filter(move |other| other.overlaps(access) && self.reaches(other.value()))
    }

    /// A write to the same place that the attacker can make; their own deposit only if there is no other.
    pub fn rival_write(&self, write: Access<'a>) -> Option<Access<'a>> {
        let find = || self.writes_to(write).min_by_key(|&other| is_own_deposit(write, other));
        *self.scope.rivals.get((Field::of(write), is_callers(write)), find)
    }

    /// Whether the attacker can read the place through a view.
    pub fn shows(&self, place: Access<'a>) -> bool {
        let is_shown = || self.reads_of(place).any(|read| read.value().function().is(abi::FUNCTION_VIEW));
        *self.scope.shown.get(Field::of(place), is_shown)
    }

    /// Whether the attacker can get the function to write or pay anything.
    pub fn has_effect(&self, function: &'a Function<'a>) -> bool {
        *self.scope.effects.get(function.id, || {
            let effects = self.reentry.effects(function);
            effects.writes.iter().any(|write| self.reaches(write.value()))
                || effects.calls.iter().any(|&call| {
                    (pays_out(call) || !call.is_static() && !call.value().is(abi::VALUE_RESULT_USED))
                        && self.reaches(call.value())
                })
        })
    }

    pub fn can_release(&self, lock: Access<'a>, held: Known) -> bool {
        // Under a key, the same write usually opens a new record; only a plain switch counts.
        let is_switch = |write: &Access| {
            write.keys().len() == 0 || write.value().function().writes().all(|other| other.overlaps(*write))
        };
        let held = Known::NOTHING.overwritten(lock.mask(), held);
        let releases = |write: Access<'a>| {
            let function = write.value().function();
            let attempt = self.attempt(function);
            let mut left = attempt.after.iter().flat_map(|after| after.writes(function));
            !left.any(|(last, known)| last.overlaps(lock) && known.either(held) == held)
        };
        *self.scope.releases.get((Field::of(lock), held), || self.writes_to(lock).filter(is_switch).any(releases))
    }
}
