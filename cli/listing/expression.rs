//! Values as Solidity-like expressions.

use evmgate_plugin_api::{Access, Call, Function, NONE, U256, Value, abi, op};

/// An expression of more operations than this gets a name.
const LARGEST_INLINE: u32 = 12;

pub struct Printer {
    /// For each value, whether it is a statement of its own rather than part of its users.
    named: Vec<bool>,
    boilerplate: bool,
}

fn number(word: U256) -> String {
    match word {
        _ if word.bit_len() <= 16 => word.to_string(),
        _ if word.wrapping_neg().bit_len() <= 16 => format!("-{}", word.wrapping_neg()),
        _ => format!("{word:#x}"),
    }
}

fn symbol(operation: u16) -> Option<&'static str> {
    let symbols = [
        (op::ADD, "+"),
        (op::SUB, "-"),
        (op::MUL, "*"),
        (op::DIV, "/"),
        (op::MOD, "%"),
        (op::EXP, "**"),
        (op::LT, "<"),
        (op::GT, ">"),
        (op::EQ, "=="),
        (op::AND, "&"),
        (op::OR, "|"),
        (op::XOR, "^"),
        (op::SHL, "<<"),
        (op::SHR, ">>"),
    ];
    symbols.iter().find(|(known, _)| *known == operation).map(|(_, symbol)| *symbol)
}

fn environment(operation: u16) -> Option<&'static str> {
    let names = [
        (op::CALLER, "msg.sender"),
        (op::CALLVALUE, "msg.value"),
        (op::ORIGIN, "tx.origin"),
        (op::ADDRESS, "this"),
        (op::TIMESTAMP, "block.timestamp"),
        (op::NUMBER, "block.number"),
        (op::SLOTNUM, "block.slotnum"),
        (op::CALLDATASIZE, "msg.data.length"),
        (op::CHAINID, "block.chainid"),
        (op::GAS, "gasleft()"),
        (op::CALLDATACOPY, "msg.data"),
    ];
    names.iter().find(|(known, _)| *known == operation).map(|(_, name)| *name)
}

impl Printer {
    pub fn new(function: &Function, boilerplate: bool) -> Self {
        let (mut sizes, mut named) = (vec![0; function.values.len()], vec![true; function.values.len()]);
        for value in function.all_values().filter(|_| !boilerplate) {
            let is_expression = op::is_pure(value.op())
                || environment(value.op()).is_some()
                || matches!(
                    value.op(),
                    op::CALLDATALOAD | op::KECCAK256 | op::RESULT | op::IMMUTABLE | op::LIBRARY | op::BLEND
                );
            let size =
                value.operands().map(|operand| sizes.get(operand.index()).copied().unwrap_or(0)).sum::<u32>() + 1;
            if is_expression && size <= LARGEST_INLINE {
                (sizes[value.index()], named[value.index()]) = (size, false);
            }
        }
        Self { named, boilerplate }
    }

    pub fn is_shown(&self, value: Value) -> bool {
        self.boilerplate || self.named[value.index()] && !value.is(abi::VALUE_BOILERPLATE)
    }

    pub fn statement(&self, value: Value) -> String {
        let has_result = op::stack_effect(value.op()).is_none_or(|(_, results)| results == 1);
        if has_result { format!("v{} = {}", value.id(), self.definition(value)) } else { self.definition(value) }
    }

    /// A condition, or its opposite.
    pub fn condition(&self, value: Value, holds: bool) -> String {
        let (tested, same) = if self.boilerplate { (value, true) } else { value.unnegated() };
        let opposite =
            [(op::LT, ">="), (op::GT, "<="), (op::EQ, "!=")].into_iter().find(|(known, _)| *known == tested.op());
        match opposite {
            _ if same == holds => self.expression(tested),
            Some((_, symbol)) if !tested.is_in(&self.named) => {
                format!("{} {symbol} {}", self.term(tested.operand(0)), self.term(tested.operand(1)))
            }
            _ => format!("!{}", self.term(tested)),
        }
    }

    fn expression(&self, value: Value) -> String {
        let value = self.without_unpacking(value);
        match value.constant() {
            Some(word) => number(word),
            None if value.is_in(&self.named) => format!("v{}", value.id()),
            None => self.definition(value),
        }
    }

    /// A read's bytes already say which field it is.
    fn without_unpacking<'a>(&self, value: Value<'a>) -> Value<'a> {
        let is_packed = |read: Access| {
            read.bytes() != u32::MAX && (read.bytes() >> read.bytes().trailing_zeros().min(31)).count_ones() <= 20
        };
        let inner = value.uncast();
        if !self.boilerplate && value.op() == op::AND && inner.as_access().is_some_and(is_packed) {
            inner
        } else {
            value
        }
    }

    fn term(&self, value: Value) -> String {
        let (value, text) = (self.without_unpacking(value), self.expression(value));
        let is_infix = symbol(value.op()).is_some() && cast(value).is_none() || value.op() == op::ISZERO;
        if is_infix && !value.is_in(&self.named) { format!("({text})") } else { text }
    }

    fn list<'a>(&self, values: impl Iterator<Item = Value<'a>>) -> String {
        values.map(|value| self.expression(value)).collect::<Vec<_>>().join(", ")
    }

    fn definition(&self, value: Value) -> String {
        let name = op::name(value.op()).to_lowercase();
        if let Some(access) = value.as_access() {
            let place = self.place(access);
            return access.stored().map_or(place.clone(), |stored| format!("{place} = {}", self.expression(stored)));
        }
        if let Some(call) = value.as_call() {
            return self.call(&name, call);
        }
        if let Some((kind, inner)) = cast(value) {
            return format!("{kind}({})", self.expression(inner));
        }
        match (value.op(), symbol(value.op()), environment(value.op())) {
            (op::SHL | op::SHR, Some(symbol), _) => {
                format!("{} {symbol} {}", self.term(value.operand(1)), self.term(value.operand(0)))
            }
            (_, Some(symbol), _) => format!("{} {symbol} {}", self.term(value.operand(0)), self.term(value.operand(1))),
            (_, _, Some(name)) if !self.boilerplate || value.operands().len() == 0 => name.to_owned(),
            (op::ISZERO, ..) if !self.boilerplate => self.condition(value.operand(0), false),
            (op::CALLDATALOAD, ..) => match value.operand(0).small() {
                Some(offset) if offset % 32 == 4 => format!("arg{}", offset / 32),
                _ => format!("calldata[{}]", self.expression(value.operand(0))),
            },
            (op::RESULT, ..) if value.detail() == NONE => format!("{}.data", self.term(value.operand(0))),
            (op::RESULT, ..) => format!("{}.data[{}]", self.term(value.operand(0)), value.detail()),
            (op::IMMUTABLE | op::LIBRARY, ..) => format!("{name}{}", value.detail().min(NONE - value.detail())),
            (op::MLOAD, ..) if !self.boilerplate => format!("memory({})", self.list(value.inputs())),
            _ => format!("{name}{}({})", selector(value), self.list(value.operands())),
        }
    }

    fn call(&self, name: &str, call: Call) -> String {
        let ether = call.sends_ether().then(|| format!("value: {}", self.expression(call.ether())));
        let gas = call.has_only_stipend().then(|| "gas: stipend".to_owned());
        let gas = gas.or_else(|| {
            (!call.gas().comes_from(abi::FROM_GAS)).then(|| format!("gas: {}", self.expression(call.gas())))
        });
        let options = ether.into_iter().chain(gas).collect::<Vec<_>>().join(", ");
        let options = if options.is_empty() { options } else { format!("{{{options}}}") };
        format!(
            "{}.{name}{options}{}({})",
            self.term(call.target()),
            selector(call.value()),
            self.list(call.arguments())
        )
    }

    fn place(&self, access: Access) -> String {
        let variable = access.variable();
        let root = if variable.root == NONE { access.slot() } else { access.value().function().value(variable.root) };
        let mut text =
            format!("{}[{}]", if variable.transient == 0 { "storage" } else { "transient" }, self.expression(root));
        let mut keys = access.keys();
        for &step in variable.path.iter() {
            text += &if step < abi::STEP_KEY {
                format!(".{step}")
            } else {
                format!("[{}]", self.list(keys.next().into_iter()))
            };
        }
        if !matches!(access.bytes(), 0 | u32::MAX) {
            text += &format!(".bytes[{}..{}]", access.bytes().trailing_zeros(), 32 - access.bytes().leading_zeros());
        }
        text
    }
}

fn selector(value: Value) -> String {
    value.selector().map_or_else(String::new, |selector| format!(" {selector:#010x}"))
}

fn cast(value: Value<'_>) -> Option<(String, Value<'_>)> {
    let (inner, mask) = value.with_constant().filter(|_| value.op() == op::AND)?;
    let bits = Some(mask.trailing_ones()).filter(|&bits| bits == mask.bit_len() && bits % 8 == 0)?;
    Some((if bits == 160 { "address".to_owned() } else { format!("uint{bits}") }, inner))
}
