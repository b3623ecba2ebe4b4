//! What the model counts. Keys are stored in model files, so a key never changes its meaning.

use std::fmt;
use std::hash::{Hash, Hasher};

use evmgate_plugin_api::op;
use rustc_hash::FxHashMap;

use crate::signatures;

/// How often each term occurs.
pub type Terms = FxHashMap<Term, u32>;

/// Each group of terms is scaled to this length, so that thousands of n-grams do not drown a few calls.
pub const GROUP_LENGTHS: [f32; 4] = [1.3, 0.7, 0.6, 0.7];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    /// One to four opcodes, the latest in the lowest byte.
    Opcodes(u8, u32),
    Offers(u32),
    Mentions(u32),
    /// Code that can only stop or revert.
    Stub,

    Calls(Callee),
    CallsOn(Callee, Kind),
    CallsFrom(Callee, Role),
    CallsInLoop(Callee),
    Passes(Callee, u8, Kind),

    Acts(Role, Mode, Kind),
    ActsInLoop(Mode, Kind),
    /// An argument, and the target that gets it.
    Hands(Mode, Kind, Kind),
    HandsFrom(Role, Mode, Kind),
    /// An amount of ether, and its receiver.
    Pays(Kind, Kind),
    /// The whole balance of a token or of ether goes there.
    Sweeps(Kind),
    /// A guard on two values, and whether it tests for equality.
    Requires(Role, Kind, Kind, bool),
    /// A function makes at least so many different state-changing calls.
    Chains(Role, u8, Trait),
}

/// A selector, or one of the constants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Callee(pub u32);

impl Callee {
    pub const ETHER: Self = Self(1);
    pub const RAW: Self = Self(2);
    pub const CREATE: Self = Self(3);
    pub const DELEGATE: Self = Self(4);
    pub const SELFDESTRUCT: Self = Self(5);
}

macro_rules! described {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name { $($variant),* }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(match self { $(Self::$variant => $text),* })
            }
        }
    };
}

described! {
    /// A constructor counts as any function, or having creation code would give the label away.
    Role { Function = "a function", Callback = "a flash-loan callback", Fallback = "the fallback" }
}

described! {
    Mode { Read = "reads from", Write = "calls" }
}

described! {
    Trait {
        Any = "",
        Open = " for anyone",
        Closed = " for its owner",
        Silent = " and keeps no record",
        Recorded = " and keeps a record",
        Fixed = " that no input changes",
        Steered = " that its input steers",
    }
}

described! {
    /// Where a value comes from.
    Kind {
        Zero = "zero",
        Small = "a small number",
        Amount = "a hard-coded amount",
        Unlimited = "an unlimited amount",
        Word = "a constant",
        Literal = "a hard-coded address",
        Immutable = "an immutable",
        Itself = "itself",
        Caller = "its caller",
        Origin = "the transaction's sender",
        Child = "a contract that it made",
        Paid = "the ether sent",
        Ether = "an ether balance",
        Balance = "a token balance",
        Result = "a call's result",
        Stored = "a stored value",
        Entry = "a mapping's entry",
        Input = "an argument",
        FromResult = "a value made from a call's result",
        FromInput = "a value made from its input",
        FromStored = "a value made from storage",
        Time = "the time",
        Other = "a computed value",
    }
}

impl Term {
    /// The group is in the top four bits.
    pub fn key(self) -> u64 {
        let (form, [a, b, c], number) = match self {
            Self::Opcodes(length, opcodes) => (0x00, [length, 0, 0], opcodes),
            Self::Offers(selector) => (0x10, [0; 3], selector),
            Self::Mentions(selector) => (0x11, [0; 3], selector),
            Self::Stub => (0x12, [0; 3], 0),
            Self::Calls(callee) => (0x20, [0; 3], callee.0),
            Self::CallsOn(callee, target) => (0x21, [target as u8, 0, 0], callee.0),
            Self::CallsFrom(callee, role) => (0x22, [role as u8, 0, 0], callee.0),
            Self::CallsInLoop(callee) => (0x23, [0; 3], callee.0),
            Self::Passes(callee, index, kind) => (0x24, [index, kind as u8, 0], callee.0),
            Self::Acts(role, mode, target) => (0x30, [role as u8, mode as u8, target as u8], 0),
            Self::ActsInLoop(mode, target) => (0x31, [mode as u8, target as u8, 0], 0),
            Self::Hands(mode, kind, target) => (0x32, [mode as u8, kind as u8, target as u8], 0),
            Self::HandsFrom(role, mode, kind) => (0x33, [role as u8, mode as u8, kind as u8], 0),
            Self::Pays(amount, receiver) => (0x34, [amount as u8, receiver as u8, 0], 0),
            Self::Sweeps(receiver) => (0x35, [receiver as u8, 0, 0], 0),
            Self::Requires(role, left, right, equal) => (0x36, [role as u8, left as u8, right as u8], equal.into()),
            Self::Chains(role, count, how) => (0x37, [role as u8, count, how as u8], 0),
        };
        u64::from(u32::from_be_bytes([form, a, b, c])) << 32 | u64::from(number)
    }

    pub fn group(self) -> usize {
        (self.key() >> 60) as usize
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key());
    }
}

impl fmt::Display for Callee {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (*self, signatures::of(self.0)) {
            (Self::ETHER, _) => formatter.write_str("a plain payment"),
            (Self::RAW, _) => formatter.write_str("a raw call"),
            (Self::CREATE, _) => formatter.write_str("a contract creation"),
            (Self::DELEGATE, _) => formatter.write_str("a delegated call"),
            (Self::SELFDESTRUCT, _) => formatter.write_str("a self-destruction"),
            (_, Some(signature)) => write!(formatter, "a call of `{}`", name(signature)),
            (Self(selector), None) => write!(formatter, "a call of `{selector:08x}`"),
        }
    }
}

fn name(signature: &str) -> &str {
    signature.split('(').next().unwrap_or(signature)
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let named = |selector| signatures::of(selector).map_or_else(|| format!("{selector:08x}"), |it| name(it).into());
        match *self {
            Self::Opcodes(length, opcodes) => {
                let spell = |&opcode: &u8| match op::name(opcode.into()) {
                    "PUSH" => format!("PUSH{}", u16::from(opcode) - op::PUSH0),
                    name => name.to_owned(),
                };
                let names: Vec<_> = opcodes.to_be_bytes()[4 - usize::from(length)..].iter().map(spell).collect();
                write!(out, "the opcodes `{}`", names.join(" "))
            }
            Self::Offers(selector) => write!(out, "the function `{}`", named(selector)),
            Self::Mentions(selector) => write!(out, "the selector of `{}`", named(selector)),
            Self::Stub => write!(out, "code that does nothing, as an attack in a constructor leaves behind"),
            Self::Calls(callee) => write!(out, "{callee}"),
            Self::CallsOn(callee, target) => write!(out, "{callee} to {target}"),
            Self::CallsFrom(callee, role) => write!(out, "{callee} in {role}"),
            Self::CallsInLoop(callee) => write!(out, "{callee} in a loop"),
            Self::Passes(callee, index, kind) => write!(out, "{callee} with {kind} as argument {}", index + 1),
            Self::Acts(role, mode, target) => write!(out, "{role} {mode} {target}"),
            Self::ActsInLoop(mode, target) => write!(out, "a loop {mode} {target}"),
            Self::Hands(mode, kind, target) => write!(out, "it {mode} {target}, passing {kind}"),
            Self::HandsFrom(role, mode, kind) => write!(out, "{role} {mode} a contract, passing {kind}"),
            Self::Pays(amount, receiver) => write!(out, "it pays {amount} to {receiver}"),
            Self::Sweeps(receiver) => write!(out, "it sends a whole balance to {receiver}"),
            Self::Requires(role, left, right, true) => write!(out, "{role} tests whether {left} equals {right}"),
            Self::Requires(role, left, right, false) => write!(out, "{role} compares {left} with {right}"),
            Self::Chains(role, count, how) => write!(out, "{role} makes {count} or more kinds of call{how}"),
        }
    }
}
