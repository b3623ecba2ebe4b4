//! Which code an attacker can run while a call is under way. A lock is whatever stored value stops that code,
//! under any name and in any kind of slot.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use evmgate_plugin_api::{Access, Contract, Function, Id, Known, Run, StorageState, Value, abi};
use rustc_hash::FxHashMap;

use super::effects::Effects;
use super::influence::Influence;
use super::locks::{self, Deployment};
use super::timeline::Timeline;
use evmgate_plugin_api::payment::pays_out;

struct Memo<Key, Item>(RefCell<FxHashMap<Key, Rc<Item>>>);

impl<Key: Hash + Eq, Item> Memo<Key, Item> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn get(&self, key: Key, compute: impl FnOnce() -> Item) -> Rc<Item> {
        if let Some(known) = self.0.borrow().get(&key) {
            return Rc::clone(known);
        }
        let item = Rc::new(compute());
        self.0.borrow_mut().insert(key, Rc::clone(&item));
        item
    }
}

/// One function, run on some known storage.
struct Attempt {
    succeeding: Vec<bool>,
    after: Option<StorageState>,
}

/// What the sites of one contract share.
pub struct Reentry<'a> {
    pub contract: Contract<'a>,
    effects: Memo<Id, Effects<'a>>,
    plain_runs: Memo<Id, Run<'a>>,
    defences: Memo<(Id, Id), Defences<'a>>,
    attempts: Memo<(Id, StorageState), Attempt>,
    influences: Memo<(Id, Vec<Id>), Influence<'a>>,
}

/// The attacker's turn during one call.
pub struct Turn<'a, 'r> {
    pub reentry: &'r Reentry<'a>,
    held: StorageState,
    standing: u16,
    /// The function that makes the call.
    running: Id,
    defences: Rc<Defences<'a>>,
    attempts: RefCell<FxHashMap<Id, Rc<Attempt>>>,
}

struct Defences<'a> {
    /// What is known of storage during the call.
    locks: Vec<(Access<'a>, Known)>,
    /// Functions that refuse to run during the call, or that make it fail if they do.
    barred: Vec<Id>,
}

impl<'a> Reentry<'a> {
    pub fn new(contract: &Contract<'a>) -> Self {
        Self {
            contract: *contract,
            effects: Memo::new(),
            plain_runs: Memo::new(),
            defences: Memo::new(),
            attempts: Memo::new(),
            influences: Memo::new(),
        }
    }

    pub fn effects(&self, function: &'a Function<'a>) -> Rc<Effects<'a>> {
        self.effects.get(function.id, || Effects::of(function))
    }

    pub fn influence(&self, function: &'a Function<'a>, seeds: &[Value]) -> Rc<Influence<'a>> {
        self.influences.get((function.id, seeds.iter().map(|seed| seed.id()).collect()), || {
            Influence::of(self.effects(function), seeds)
        })
    }

    fn attempt(&self, function: &'a Function<'a>, held: &StorageState) -> Rc<Attempt> {
        self.attempts.get((function.id, held.clone()), || {
            let run = Run::new(function, held, &Deployment);
            Attempt { succeeding: run.succeeding(), after: run.storage_after() }
        })
    }

    fn plain_run(&self, function: &'a Function<'a>) -> Rc<Run<'a>> {
        self.plain_runs.get(function.id, || Run::new(function, &StorageState::default(), &Deployment))
    }

    /// Whether the function could get to `site` again even after the write, whose value is known at least in part.
    pub fn is_repeatable_after(&self, write: Access<'a>, site: Value<'a>) -> bool {
        let written =
            Known::NOTHING.overwritten(write.mask(), self.plain_run(site.function()).known(write.value().operand(1)));
        // A run forgets what a loop writes.
        write.value().block().loop_header().is_none()
            && written != Known::NOTHING
            && self.attempt(site.function(), &StorageState::of([(write.variable_id(), written)])).succeeding
                [site.block().index()]
    }

    /// `keys` are those of the state under attack. A lock under another key does not protect it.
    pub fn turn<'r>(&'r self, timeline: &Timeline<'a, '_>, standing: u16, keys: &[Value]) -> Turn<'a, 'r> {
        let (site, function) = (timeline.site(), timeline.site().function());
        let defences = self.defences.get((function.id, site.id()), || {
            let run = self.plain_run(function);
            let written = run.storage_during(site).into_iter().flat_map(|state| state.writes(function));
            Defences {
                locks: (locks::occupied_slots(timeline).chain(written))
                    .filter(|&(lock, _)| !locks::is_per_function(lock))
                    .collect(),
                barred: (locks::detected(timeline).into_iter())
                    .chain(locks::self_locked(timeline))
                    .chain(locks::paced(timeline, &self.contract))
                    .collect(),
            }
        });
        let protects =
            |lock: Access| lock.keys().all(|own| own.is_constant() || keys.iter().any(|key| key.equals(own)));
        let mut locks: Vec<(Access, Known)> =
            defences.locks.iter().copied().filter(|&(lock, _)| protects(lock)).collect();
        let mut turn = Turn {
            reentry: self,
            held: StorageState::default(),
            standing,
            running: function.id,
            defences,
            attempts: RefCell::default(),
        };
        loop {
            turn.held = StorageState::of(locks.iter().map(|(lock, known)| (lock.variable_id(), *known)));
            turn.attempts.get_mut().clear();
            match locks.iter().position(|&(lock, known)| turn.can_release(lock, known)) {
                Some(broken) => drop(locks.remove(broken)),
                None => return turn,
            }
        }
    }
}

impl<'a> Turn<'a, '_> {
    fn attempt(&self, function: &'a Function<'a>) -> Rc<Attempt> {
        Rc::clone(
            self.attempts.borrow_mut().entry(function.id).or_insert_with(|| self.reentry.attempt(function, &self.held)),
        )
    }

    /// Whether the attacker can get this operation to run, in a call that then succeeds.
    pub fn reaches(&self, value: Value<'a>) -> bool {
        let function = value.function();
        // A contract that is in use has been initialized.
        let is_spent = function.is(abi::FUNCTION_INITIALIZER) && function.id != self.running;
        function.kind != abi::FUNCTION_CONSTRUCTOR
            && !is_spent
            && value.block().reach() <= self.standing
            && !self.defences.barred.contains(&function.id)
            && (self.held.is_empty() || self.attempt(function).succeeding[value.block().index()])
    }

    pub fn reads_of(&self, access: Access<'a>) -> impl Iterator<Item = Access<'a>> {
        self.uses(access, access.variable().reads)
    }

    pub fn writes_to(&self, access: Access<'a>) -> impl Iterator<Item = Access<'a>> {
        self.uses(access, access.variable().writes)
    }

    fn uses(&self, access: Access<'a>, uses: abi::Table<'a, abi::Use>) -> impl Iterator<Item = Access<'a>> {
        let all = uses.iter().map(|place| self.reentry.contract.access(place));
        all.filter(move |other| other.overlaps(access) && self.reaches(other.value()))
    }

    /// Whether the attacker can get the function to write or pay anything.
    pub fn has_effect(&self, function: &'a Function<'a>) -> bool {
        let effects = self.reentry.effects(function);
        effects.writes.iter().any(|write| self.reaches(write.value()))
            || effects.calls.iter().any(|&call| {
                (pays_out(call) || !call.is_static() && !call.value().is(abi::VALUE_RESULT_USED))
                    && self.reaches(call.value())
            })
    }

    fn can_release(&self, lock: Access<'a>, held: Known) -> bool {
        // Under a key, the same write usually opens a new record; only a plain switch counts.
        let is_switch = |write: &Access| {
            write.keys().len() == 0 || write.value().function().writes().all(|other| other.overlaps(*write))
        };
        self.writes_to(lock).filter(is_switch).any(|write| {
            let function = write.value().function();
            let attempt = self.attempt(function);
            let mut left = attempt.after.iter().flat_map(|after| after.writes(function));
            let held = Known::NOTHING.overwritten(lock.mask(), held);
            !left.any(|(last, known)| last.overlaps(lock) && known.either(held) == held)
        })
    }
}
