//! What one entry point does, in the order of its source, with its modifiers and internal calls inlined.

use std::ops::Range;

use super::term::Term;
use crate::finding::Place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A statement or a function begins.
    Start,
    /// Arithmetic, a comparison, a hash, or `tx.origin`.
    Operation,
    /// A call of another contract, a creation, or `selfdestruct`.
    Call,
    /// To storage. The term's parts are the location and the value.
    Write,
    Revert,
    /// Of the entry point.
    Return,
    /// Or a recursive call.
    Loop,
    Break,
}

#[derive(Clone, Copy)]
pub struct Event {
    pub kind: Kind,
    pub term: Term,
    /// The condition under which it happens, leaving out the checks that revert.
    pub path: Term,
    pub spot: usize,
}

/// A statement, as one chain of calls reaches it.
pub struct Spot {
    pub file: usize,
    pub span: Range<usize>,
    pub caller: Option<usize>,
}

#[derive(Default)]
pub struct Trace {
    pub events: Vec<Event>,
    pub spots: Vec<Spot>,
    /// Whether a limit of work or depth was reached.
    pub is_cut_short: bool,
}

impl Trace {
    /// With their places in the trace.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (usize, Event)> {
        self.events.iter().copied().enumerate().filter(move |(_, event)| event.kind == kind)
    }

    /// Whether the event is in the statement at `place`, or in what that calls.
    fn is_under(&self, event: &Event, place: Place) -> bool {
        let mut spots = std::iter::successors(Some(&self.spots[event.spot]), |it| Some(&self.spots[it.caller?]));
        spots.any(|spot| spot.file == place.file && spot.span.contains(&(place.start as usize)))
    }

    /// Of the events under the site, those that most of the calls lead to.
    fn under(&self, site: Place, calls: &[Place], fits: impl Fn(&Event) -> bool) -> Vec<usize> {
        let score = |&index: &usize| calls.iter().filter(|&&call| self.is_under(&self.events[index], call)).count();
        let is_there = |&index: &usize| fits(&self.events[index]) && self.is_under(&self.events[index], site);
        let mut found: Vec<usize> = (0..self.events.len()).filter(is_there).collect();
        let best = found.iter().map(score).max();
        found.retain(|index| Some(score(index)) == best);
        found
    }

    /// The events that a finding is about. Under via-IR it may be shown at an earlier statement or at its function's
    /// head, and is then the next event that fits. Where even that is lost, it may be any.
    pub fn locate(&self, site: Place, calls: &[Place], fits: impl Fn(&Event) -> bool) -> Vec<usize> {
        let exact = self.under(site, calls, &fits);
        if !exact.is_empty() {
            return exact;
        }
        let mut fitting = (0..self.events.len()).filter(|&index| fits(&self.events[index]));
        let shown = self.under(site, calls, |event| event.kind == Kind::Start);
        let next = shown.first().and_then(|&shown| fitting.clone().find(|&index| index > shown));
        let Some(next) = next else { return fitting.by_ref().collect() };
        fitting.filter(|&index| self.events[index].spot == self.events[next].spot).collect()
    }
}
