//! What a function does with some of the values that it reads, and in which direction.

use std::rc::Rc;

use evmgate_plugin_api::{Access, Block, Call, Function, Value, abi, op, spend};

use super::effects::{Effects, deciders};
use evmgate_plugin_api::payment::{is_query, pays_out, pulls_in};

/// How one value moves with another: a set of `WITH` and `AGAINST`. Both means that it cannot be told.
pub type Sign = u8;
pub const WITH: Sign = 1;
pub const AGAINST: Sign = 2;
pub const EITHER: Sign = WITH | AGAINST;

fn flip(sign: Sign) -> Sign {
    (sign << 1 | sign >> 1) & EITHER
}

fn blur(sign: Sign) -> Sign {
    if sign == 0 { 0 } else { EITHER }
}

/// For each value of a function, how it moves with the seeds.
pub struct Influence<'a> {
    function: &'a Function<'a>,
    effects: Rc<Effects<'a>>,
    signs: Vec<Sign>,
}

/// What depends on the seeds. Each sign says whether a higher or a lower seed serves the caller.
#[derive(Clone, Copy, Default)]
pub struct Reliance<'a> {
    /// Checks that let the function go on.
    pub gates: Sign,
    /// Whether all those checks only ask for something other than zero.
    pub gates_on_existence: bool,
    /// Whether all of them test the seeds against constants alone.
    pub gates_on_constants: bool,
    /// What it pays, or has a trusted contract do.
    pub pays: Sign,
    /// What it writes to other variables.
    pub credits: Sign,
    /// The first such write.
    pub first_credit: Option<Value<'a>>,
    /// Whether they choose the entry that it writes.
    pub selects: bool,
}

impl<'a> Influence<'a> {
    pub fn of(effects: Rc<Effects<'a>>, seeds: &[Value]) -> Self {
        let function = effects.function;
        let mut influence = Self { function, effects, signs: vec![0; function.values.len()] };
        seeds.iter().for_each(|seed| influence.signs[seed.index()] = WITH);
        let mut first = seeds.iter().map(|seed| seed.id()).min();
        while let Some(start) = first {
            spend(function.values.len() - start as usize);
            for value in (start..function.values.len() as u32).map(|id| function.value(id)) {
                influence.signs[value.index()] |= influence.inherited(value);
            }
            let mut phis = function.all_blocks().filter(|block| block.is_loop_header()).flat_map(Block::phis);
            first = phis.find(|&phi| influence.inherited(phi) & !influence.on(phi) != 0).map(Value::id);
        }
        influence
    }

    pub fn on(&self, value: Value) -> Sign {
        self.signs.get(value.index()).copied().unwrap_or(0)
    }

    fn all<'v>(&self, values: impl Iterator<Item = Value<'v>>) -> Sign {
        values.fold(0, |sign, value| sign | self.on(value))
    }

    #[inline]
    fn inherited(&self, value: Value) -> Sign {
        let operand = |index: usize| self.on(value.operand(index));
        match value.op() {
            op::MSTORE | op::JUMPI | op::SLOAD => 0,
            op::SUB | op::DIV | op::SDIV | op::GT | op::SGT => operand(0) | flip(operand(1)),
            op::LT | op::SLT => flip(operand(0)) | operand(1),
            op::ISZERO | op::NOT => flip(operand(0)),
            op::EQ | op::XOR | op::MOD | op::MULMOD | op::KECCAK256 => blur(self.all(value.operands())),
            op::RESULT => value.result_of().filter(|&call| is_query(call)).map_or(0, |call| self.all(call.arguments())),
            op::PHI if self.all(value.operands()) == 0 => blur(self.all(deciders(value).into_iter())),
            _ => self.all(value.inputs()),
        }
    }

    /// `own` is the variable that the seeds read. A branch counts where only one side leads to a block marked in `goal`.
    pub fn reliance(&self, own: Option<Access>, goal: &[bool]) -> Reliance<'a> {
        spend(self.effects.forks.len() + 4 * (self.effects.calls.len() + self.effects.writes.len()));
        let mut reliance = Reliance { gates_on_existence: true, gates_on_constants: true, ..Reliance::default() };
        for &block in &self.effects.forks {
            let Some(condition) = block.condition().filter(|&condition| self.on(condition) != 0) else { continue };
            let leads = [0, 1].map(|side| block.successors().nth(side).is_some_and(|next| goal[next.index()]));
            let Some(wanted) =
                block.requirement().map(|(_, holds)| holds).or((leads[0] != leads[1]).then_some(leads[0]))
            else {
                continue;
            };
            let opened = block.successors().nth(usize::from(!wanted));
            if !block.is(abi::BLOCK_GUARD) && !opened.is_some_and(|next| self.effects.opens_gain[next.index()]) {
                continue;
            }
            let (tested, same) = condition.unnegated();
            let sign = if tested.op() == op::SUB { EITHER } else { self.on(tested) };
            let sign = if wanted == same { sign } else { flip(sign) };
            reliance.gates |= sign;
            let is_against_constants = |test: &Value| {
                std::iter::successors(Some(*test), |part| Some(part.with_constant()?.0))
                    .last()
                    .is_some_and(|it| it.as_access().is_some())
            };
            reliance.gates_on_constants &=
                condition.tests().iter().filter(|&&test| self.on(test) != 0).all(is_against_constants);
            let against_zero =
                tested.with_constant().filter(|(_, word)| word.is_zero()).map_or(tested, |(inner, _)| inner);
            reliance.gates_on_existence &= sign == WITH && against_zero.uncast().as_access().is_some();
        }
        for &call in self.effects.calls.iter().filter(|&&call| !is_query(call)) {
            reliance.pays |= self.on_payment(call);
        }
        for &write in self.effects.writes.iter().filter(|&&write| own.is_none_or(|own| !own.overlaps(write))) {
            let credit = self.all(write.stored().into_iter());
            reliance.credits |= credit;
            reliance.first_credit = reliance.first_credit.or((credit != 0).then(|| write.value()));
            reliance.selects |= self.all(write.keys()) != 0;
        }
        reliance
    }

    pub fn on_payment(&self, call: Call) -> Sign {
        let is_order = !call.target().comes_from(abi::FROM_CHOICE) && !pulls_in(call);
        let amounts =
            if pays_out(call) && call.selector().is_some() || is_order { self.all(call.arguments()) } else { 0 };
        let payee = if call.sends_ether() { blur(self.on(call.target())) } else { 0 };
        self.on(call.ether()) | amounts | payee
    }

    /// Whether the seeds and those of `other` both go into one returned word.
    pub fn is_returned_with(&self, other: &Self) -> bool {
        let both = |word: Value| word.op() != op::BLEND && self.on(word) != 0 && other.on(word) != 0;
        self.function.all_values().any(|value| value.op() == op::RETURN && value.operands().any(both))
    }

    /// Whether the seeds go into a quotient.
    pub fn is_divided(&self) -> bool {
        self.function.all_values().any(|it| it.op() == op::DIV && !it.is(abi::VALUE_BOILERPLATE) && self.on(it) != 0)
    }

    /// The quotients of the seeds and those of `other`: prices and shares.
    pub fn ratios_with(&self, other: &Self) -> Vec<Value<'a>> {
        let divides = |a: &Self, b: &Self, value: Value| a.on(value.operand(0)) != 0 && b.on(value.operand(1)) != 0;
        let quotients =
            self.function.all_values().filter(|value| value.op() == op::DIV && !value.is(abi::VALUE_BOILERPLATE));
        quotients.filter(|&value| divides(self, other, value) || divides(other, self, value)).collect()
    }
}
