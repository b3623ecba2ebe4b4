//! Which code an attacker can run while a call is under way. A lock is whatever stored value stops that code,
//! under any name and in any kind of slot.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use evmgate_plugin_api::{Access, Contract, Function, Id, Known, Run, StorageState, Value, abi};
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Effects;
use super::influence::Influence;
use super::locks::{self, Deployment};
use super::timeline::Timeline;
use super::turn::{Obstacles, Scope, Turn};

pub struct Memo<Key, Item>(RefCell<FxHashMap<Key, Rc<Item>>>);

impl<Key: Hash + Eq, Item> Memo<Key, Item> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get(&self, key: Key, compute: impl FnOnce() -> Item) -> Rc<Item> {
        if let Some(known) = self.0.borrow().get(&key) {
            return Rc::clone(known);
        }
        let item = Rc::new(compute());
        self.0.borrow_mut().insert(key, Rc::clone(&item));
        item
    }
}

/// One function, run on some known storage.
pub struct Attempt {
    pub succeeding: Vec<bool>,
    pub after: Option<StorageState>,
}

/// What the sites of one contract share.
pub struct Reentry<'a> {
    pub contract: Contract<'a>,
    effects: Memo<Id, Effects<'a>>,
    plain_runs: Memo<Id, Run<'a>>,
    defences: Memo<(Id, Id), Defences<'a>>,
    attempts: Memo<(Id, StorageState), Attempt>,
    /// The calls of a contract are many, and the obstacles during them few.
    scopes: Memo<Obstacles, Scope<'a>>,
    tested_variables: OnceCell<Vec<bool>>,
    influences: Memo<(Id, Vec<Id>), Influence<'a>>,
}

struct Defences<'a> {
    /// What is known of storage during the call.
    locks: Vec<(Access<'a>, Known)>,
    /// Functions that refuse to run during the call, or that make it fail if they do.
    barred: Vec<Id>,
    /// By the attacker's standing, and those of `locks` that protect what is attacked.
    scopes: Memo<(u16, Vec<usize>), Rc<Scope<'a>>>,
}

impl<'a> Reentry<'a> {
    pub fn new(contract: &Contract<'a>) -> Self {
        Self {
            contract: *contract,
            effects: Memo::new(),
            plain_runs: Memo::new(),
            defences: Memo::new(),
            attempts: Memo::new(),
            scopes: Memo::new(),
            tested_variables: OnceCell::new(),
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

    pub fn attempt(&self, function: &'a Function<'a>, held: &StorageState) -> Rc<Attempt> {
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
    pub fn turn<'r>(
        &'r self,
        timeline: &Timeline<'a, '_>,
        standing: u16,
        attacked: Option<Access>,
        keys: &[Value],
    ) -> Turn<'a, 'r> {
        let function = timeline.site().function();
        let defences = self.defences.get((function.id, timeline.site().id()), || self.defences(timeline));
        let protects = |lock: Access| {
            // Clearing `owed[1][account]` does nothing for `owed[2][account]`.
            attacked.is_none_or(|it| !it.overlaps_field(lock) || it.overlaps(lock))
                && lock.keys().all(|own| own.is_constant() || keys.iter().any(|key| key.equals(own)))
        };
        let locks: Vec<usize> = (0..defences.locks.len()).filter(|&at| protects(defences.locks[at].0)).collect();
        let scope = defences.scopes.get((standing, locks.clone()), || {
            let mut locks: Vec<(Access, Known)> = locks.iter().map(|&at| defences.locks[at]).collect();
            loop {
                let obstacles = Obstacles {
                    held: StorageState::of(locks.iter().map(|(lock, known)| (lock.variable_id(), *known))),
                    standing,
                    barred: defences.barred.clone(),
                    initializer: function.is(abi::FUNCTION_INITIALIZER).then_some(function.id),
                };
                let turn = Turn { reentry: self, scope: self.scopes.get(obstacles.clone(), || Scope::new(obstacles)) };
                // Of one variable's locks, only the first that holds counts.
                let (count, mut holding) = (locks.len(), FxHashSet::default());
                locks.retain(|&(lock, known)| {
                    holding.contains(&lock.variable_id())
                        || !turn.can_release(lock, known) && holding.insert(lock.variable_id())
                });
                if locks.len() == count {
                    return turn.scope;
                }
            }
        });
        Turn { reentry: self, scope: Rc::clone(&scope) }
    }

    fn defences(&self, timeline: &Timeline<'a, '_>) -> Defences<'a> {
        let (site, function) = (timeline.site(), timeline.site().function());
        let run = self.plain_run(function);
        let written = run.storage_during(site).into_iter().flat_map(|state| state.writes(function));
        let is_tested = self.tested_variables.get_or_init(|| locks::tested_variables(&self.contract));
        Defences {
            locks: (locks::occupied_slots(timeline).chain(written))
                .filter(|&(lock, _)| is_tested[lock.variable_id() as usize] && !locks::is_per_function(lock))
                .collect(),
            barred: (locks::detected(timeline).into_iter())
                .chain(locks::self_locked(timeline))
                .chain(locks::paced(timeline, &self.contract))
                .collect(),
            scopes: Memo::new(),
        }
    }
}
