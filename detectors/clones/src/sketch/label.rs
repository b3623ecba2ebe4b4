//! What a node of a sketch is called.

use evmgate_plugin_api::{U256, op};

// Kinds beside the lifter's operations. Stored catalogues hold hashes of these numbers.
pub const CONSTANT: u16 = 1000;
/// A word of the calldata.
pub const ARGUMENT: u16 = 1001;
pub const SUM: u16 = 1002;
/// `x < c`, for a constant.
pub const BELOW: u16 = 1003;
/// The decoder's test that a word fits its type.
pub const VALID: u16 = 1004;
/// A value that changes with each pass.
pub const LOOP: u16 = 1005;
pub const IF: u16 = 1006;
/// A guard whose test must hold, and one whose test must not.
pub const REQUIRE: u16 = 1007;
pub const FORBID: u16 = 1008;
/// Refills a word of memory that was cleared for a loop.
pub const RESTORE: u16 = 1009;
/// A revert's message or error.
pub const DETAIL: u16 = 1010;
/// These two are no nodes, but start the hashes of relations.
pub const BEFORE: u16 = 1011;
pub const REPEATED: u16 = 1012;
/// A write that shares a key with an earlier one.
pub const SAME_KEY: u16 = 1013;
/// A guard on tests joined by `&&` or `||`.
pub const REQUIRE_SEVERAL: u16 = 1014;
/// A write to a flag that a guard has tested.
pub const SETS_TESTED: u16 = 1015;

/// An operation, and the constant, selector or storage shape that belongs to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label {
    pub kind: u16,
    pub with: Option<u64>,
}

impl Label {
    pub fn plain(kind: u16) -> Self {
        Self { kind, with: None }
    }

    pub fn number(kind: u16, number: impl Into<u64>) -> Self {
        Self { kind, with: Some(number.into()) }
    }

    pub fn word(kind: u16, word: U256) -> Self {
        let small = u64::try_from(word).ok();
        Self::number(kind, small.unwrap_or_else(|| word.as_limbs().iter().fold(1, |hash, &limb| mix(hash, limb))))
    }

    pub fn hash(self) -> u64 {
        self.with.map_or(mix(1, self.kind.into()), |with| mix(mix(2, self.kind.into()), with))
    }

    /// Whether it holds a number that few programs share by chance.
    pub fn is_specific(self) -> bool {
        self.with.is_some_and(|with| with > 1024) && !matches!(self.kind, op::SLOAD | op::SSTORE)
    }
}

/// Not a library's hash, as those may change between releases and these are stored.
pub fn mix(hash: u64, next: u64) -> u64 {
    let mixed = (hash.rotate_left(23) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 29)
}
