//! The terms that lifted code yields: whom it calls, with what, and who may make it do so.

use std::collections::BTreeSet;

use evmgate_plugin_api::payment::{BALANCE_OF, TRANSFER};
use evmgate_plugin_api::{Call, Function, U256, Value, abi, op};
use rustc_hash::FxHashSet;

use crate::code::{PUSH32, instructions};
use crate::signatures;
use crate::term::{Callee, Kind, Mode, Role, Term, Terms, Trait};

/// Adds what `functions` do. They are lifted from `code`.
pub fn add(terms: &mut Terms, code: &[u8], functions: &[&Function]) {
    let literals = instructions(code).filter(|it| it.opcode != PUSH32).filter_map(|it| it.address());
    let mut reader = Reader { literals: literals.map(|it| U256::from_be_slice(&it)).collect(), terms };
    for function in functions {
        let role = role(function);
        reader.guards(function, role);
        reader.shape(function, role);
        function.calls().filter(|call| !call.is_precompile()).for_each(|call| reader.call(call, role));
        for end in self_destructions(function) {
            let heir = reader.kind(end.operand(0));
            reader.add([
                Term::Calls(Callee::SELFDESTRUCT),
                Term::CallsOn(Callee::SELFDESTRUCT, heir),
                Term::Sweeps(heir),
            ]);
        }
    }
}

pub fn role(function: &Function) -> Role {
    match function.kind {
        abi::FUNCTION_SELECTED if signatures::is_callback(function.selector) => Role::Callback,
        abi::FUNCTION_FALLBACK | abi::FUNCTION_RECEIVE => Role::Fallback,
        _ => Role::Function,
    }
}

/// The calls that can change other contracts.
pub fn actions<'a>(function: &'a Function<'a>) -> impl Iterator<Item = Call<'a>> + Clone {
    function.calls().filter(|call| !call.is_static() && !call.is_precompile())
}

/// How many different functions of other contracts it calls to change them.
pub fn variety(function: &Function) -> usize {
    actions(function).filter_map(Call::selector).collect::<BTreeSet<_>>().len()
}

pub fn logs(function: &Function) -> bool {
    function.all_values().any(|it| matches!(it.op(), op::LOG0..=op::LOG4) && !it.block().reverts())
}

fn self_destructions<'a>(function: &'a Function<'a>) -> impl Iterator<Item = Value<'a>> {
    function.all_values().filter(|it| it.op() == op::SELFDESTRUCT)
}

struct Reader<'a> {
    /// The addresses that the source spells out. Any other that the code holds is an immutable.
    literals: FxHashSet<U256>,
    terms: &'a mut Terms,
}

impl Reader<'_> {
    fn add(&mut self, terms: impl IntoIterator<Item = Term>) {
        self.terms.extend(terms.into_iter().map(|term| (term, 1)));
    }

    fn guards(&mut self, function: &Function, role: Role) {
        let tests =
            function.all_blocks().filter(|it| !it.is(abi::BLOCK_BOILERPLATE)).filter_map(|it| it.required_test());
        for (test, _) in tests.filter(|(test, _)| op::is_pure(test.op()) && test.operands().len() == 2) {
            let (left, right) = (self.kind(test.operand(0)), self.kind(test.operand(1)));
            let is_equality = matches!(test.op(), op::EQ | op::SUB | op::XOR);
            self.add([Term::Requires(role, left.min(right), left.max(right), is_equality)]);
        }
    }

    fn shape(&mut self, function: &Function, role: Role) {
        let mut calls = actions(function).map(Call::value);
        let is_open = calls.clone().any(|call| call.block().reach() == abi::REACH_ANYONE);
        let is_steered = calls.any(|call| call.operands().skip(1).any(|it| it.comes_from(abi::FROM_CALLDATA)));
        let is_recorded =
            logs(function) || function.writes().any(|it| it.variable().path.iter().any(|&step| step == abi::STEP_KEY));
        let traits = [
            Trait::Any,
            if is_open { Trait::Open } else { Trait::Closed },
            if is_recorded { Trait::Recorded } else { Trait::Silent },
            if is_steered { Trait::Steered } else { Trait::Fixed },
        ];
        let variety = variety(function);
        for count in [1, 2, 3, 5, 8].into_iter().filter(|&count| variety >= count.into()) {
            self.add(traits.map(|how| Term::Chains(role, count, how)));
        }
    }

    fn call(&mut self, call: Call, role: Role) {
        let callee = match call.selector() {
            _ if call.is_creation() => Callee::CREATE,
            _ if call.is_delegated() => Callee::DELEGATE,
            Some(selector) => Callee(selector),
            None if call.input_size().is_zero() => Callee::ETHER,
            None => Callee::RAW,
        };
        let (target, mode) = (self.kind(call.target()), if call.is_static() { Mode::Read } else { Mode::Write });
        self.add([Term::Calls(callee), Term::CallsOn(callee, target), Term::Acts(role, mode, target)]);
        self.add((role != Role::Function).then_some(Term::CallsFrom(callee, role)));
        if call.value().block().loop_header().is_some() {
            self.add([Term::CallsInLoop(callee), Term::ActsInLoop(mode, target)]);
        }
        if call.sends_ether() {
            let amount = self.kind(call.ether());
            self.add([Term::Pays(amount, target)]);
            self.add((amount == Kind::Ether).then_some(Term::Sweeps(target)));
        }
        if call.selector().is_none() {
            return;
        }
        let arguments: Vec<Kind> = call.arguments().take(5).map(|argument| self.kind(argument)).collect();
        for (index, &kind) in (0..).zip(&arguments) {
            self.add([
                Term::Passes(callee, index, kind),
                Term::Hands(mode, kind, target),
                Term::HandsFrom(role, mode, kind),
            ]);
        }
        if let (Callee(TRANSFER), &[receiver, Kind::Balance, ..]) = (callee, &arguments[..]) {
            self.add([Term::Sweeps(receiver)]);
        }
    }

    fn kind(&self, value: Value) -> Kind {
        let value = value.uncast();
        if let Some(word) = value.constant() {
            return match word.bit_len() {
                0 => Kind::Zero,
                1..=32 => Kind::Small,
                _ if self.literals.contains(&word) => Kind::Literal,
                bits @ 96.. if word.count_ones() == bits => Kind::Unlimited,
                33..=128 => Kind::Amount,
                129..=160 => Kind::Immutable,
                _ => Kind::Word,
            };
        }
        match value.op() {
            op::ADDRESS => Kind::Itself,
            op::CALLER => Kind::Caller,
            op::ORIGIN => Kind::Origin,
            op::CALLVALUE => Kind::Paid,
            op::CREATE | op::CREATE2 => Kind::Child,
            op::SELFBALANCE | op::BALANCE => Kind::Ether,
            op::RESULT if value.result_of().and_then(Call::selector) == Some(BALANCE_OF) => Kind::Balance,
            op::RESULT => Kind::Result,
            op::SLOAD if value.as_access().is_some_and(|it| it.variable().is_scalar()) => Kind::Stored,
            op::SLOAD => Kind::Entry,
            op::CALLDATALOAD => Kind::Input,
            _ if value.comes_from(abi::FROM_CALL) => Kind::FromResult,
            _ if value.comes_from(abi::FROM_CALLDATA) => Kind::FromInput,
            _ if value.comes_from(abi::FROM_STORAGE) => Kind::FromStored,
            _ if value.comes_from(abi::FROM_TIMESTAMP) => Kind::Time,
            _ if value.comes_from(abi::FROM_DEPLOYMENT) => Kind::Immutable,
            _ => Kind::Other,
        }
    }
}
