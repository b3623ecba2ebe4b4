//! The vocabulary of contract graphs. Models refer to these by name, so the order is free to change.

use std::ops::{BitOr, BitOrAssign};

use evmgate_plugin_api::{Block, Value, abi};
use serde::{Serialize, Serializer};

macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($name:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
        pub enum $kind { $($name),* }

        impl $kind {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}

named! {
    /// Control flow (`Require`, `If`, `Loop`), data flow (`Access`, `Assign`), plain sequence, and the attacker's turn.
    EdgeKind { Forward, Require, If, Loop, Access, Assign, Fallback }
}

named! {
    /// A fact about one node.
    Feature {
        // Any rule.
        Site, Function, Call, Write, Read, Branch, Guard, Return, Log, InLoop, View, Payable, Signed, Listed, OwnerOnly,
        Constant, FromCalldata, FromCaller, FromStorage, FromPlanted, FromCall, FromDeployment, FromBlock, FromTime,
        Keyed, KeyedByCaller, Transient, Packed,
        // Calls.
        SendsEther, Stipend, HasSelector, PaysTokens, PullsTokens, Delegated, ToSelf, Vetted, ChosenTarget, ChosenHolder,
        // Late writes.
        Rises, Falls, Clears, FromStale, Checked, ThroughLoop, Releases, Settled, Rechecked, MatchesPayment, SharesKey,
        // What a read decides.
        GateWantsHigh, GateWantsLow, GateWantsAny, PaysMore, PaysLess, Credits, CreditsEarly, Selects, FavoursStale,
        // The attacker's turn.
        Reenters, Locked, OtherRelies, OtherWrites, OtherMixes, ViewMixes, ShownApart, Measures, Bounds, Refills, ForeignState,
        // Block time.
        Clock, Hashed, Stamp, Elapsed, Scaled, Modulo, Masked, Ordered, Equal, Calendar, Small, Rounds, Indexes,
        // Loops.
        Recursion, Exit, Invariant, Counter, Narrow, Conditional, Halves, Chases, Opaque, Gas, Repeats, Drifts, Cycles,
        Ends, Untried, Nested,
    }
}

const _: () = assert!(Feature::NAMES.len() <= 128);

/// A set of features.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Features(u128);

impl Features {
    pub const NONE: Self = Self(0);

    /// The features whose flag is set.
    pub fn of<const N: usize>(flags: [(Feature, bool); N]) -> Self {
        flags.into_iter().filter(|&(_, is_set)| is_set).fold(Self::NONE, |all, (feature, _)| all | feature)
    }

    pub fn sources(value: Value) -> Self {
        Self::of([
            (Feature::Constant, value.is_constant()),
            (Feature::FromCalldata, value.comes_from(abi::FROM_CALLDATA | abi::FROM_CALLVALUE)),
            (Feature::FromCaller, value.comes_from(abi::FROM_CALLER | abi::FROM_ORIGIN)),
            (Feature::FromStorage, value.comes_from(abi::FROM_STORAGE)),
            (Feature::FromPlanted, value.comes_from(abi::FROM_PLANTED)),
            (Feature::FromCall, value.comes_from(abi::FROM_CALL | abi::FROM_BALANCE)),
            (Feature::FromDeployment, value.comes_from(abi::FROM_DEPLOYMENT)),
            (Feature::FromBlock, value.comes_from(abi::FROM_BLOCK)),
            (Feature::FromTime, value.comes_from(abi::FROM_TIMESTAMP)),
        ])
    }

    /// The function around a value, and who can get to the value.
    pub fn function(value: Value) -> Self {
        let (function, reach) = (value.function(), Block::reach(value.block()));
        Self::of([
            (Feature::Function, true),
            (Feature::View, function.is(abi::FUNCTION_VIEW)),
            (Feature::Payable, function.is(abi::FUNCTION_PAYABLE)),
            (Feature::Signed, reach == abi::REACH_SIGNED),
            (Feature::Listed, reach == abi::REACH_LISTED),
            (Feature::OwnerOnly, reach == abi::REACH_OWNER),
        ])
    }

    pub fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..Feature::NAMES.len()).filter(move |index| self.0 >> index & 1 == 1)
    }

    pub fn names<'a>(self) -> impl Iterator<Item = &'a str> {
        self.indices().map(|index| Feature::NAMES[index])
    }
}

impl From<Feature> for Features {
    fn from(feature: Feature) -> Self {
        Self(1 << feature as u32)
    }
}

impl<Other: Into<Features>> BitOr<Other> for Features {
    type Output = Self;

    fn bitor(self, other: Other) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<Other: Into<Features>> BitOrAssign<Other> for Features {
    fn bitor_assign(&mut self, other: Other) {
        *self = *self | other;
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}
