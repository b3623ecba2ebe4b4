//! The rules and their descriptions.

use evmgate_plugin_api::{Level, Rule};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RuleKind {
    Reentrancy,
    Timestamp,
    Loop,
    Overflow,
    LockedEther,
}

impl RuleKind {
    pub const fn id(self) -> &'static str {
        self.rule().id
    }

    pub const fn rule(self) -> Rule {
        macro_rules! rule {
            ($id:literal, $summary:literal, $fix:literal) => {
                Rule {
                    id: $id,
                    summary: $summary,
                    fix: $fix,
                    explanation: include_str!(concat!("../../../docs/rules/", $id, ".md")),
                    level: Level::Error,
                }
            };
        }
        match self {
            Self::Reentrancy => rule!(
                "reentrancy",
                "An attacker's code runs while state that the contract relies on is stale",
                "update the state before the call, or hold a lock that every function using this state respects"
            ),
            Self::Timestamp => rule!(
                "timestamp-dependence",
                "Block time is used as chance, or compared for exact equality",
                "take chance from a commit-reveal scheme or a randomness oracle, and compare times with `<` or `>=`"
            ),
            Self::Loop => rule!(
                "infinite-loop",
                "Some input makes a loop or a recursion repeat without progress",
                "make every pass move toward an exit, and reject the inputs for which it cannot"
            ),
            Self::Overflow => rule!(
                "integer-overflow",
                "Arithmetic on numbers that a caller picks can wrap",
                "use checked arithmetic here, or limit the operands before the operation"
            ),
            Self::LockedEther => rule!(
                "locked-ether",
                "The contract accepts ether and has no way to send it out",
                "add a way to withdraw the ether, or remove `payable`"
            ),
        }
    }
}
