//! Integer overflow. A site is arithmetic that no check beside it covers; it is a flaw if there are inputs on which
//! it wraps, the wrapped number reaches storage, a payment or a guard, and the function succeeds.

mod arithmetic;
mod check;
mod error;
mod inputs;
mod intent;
mod plain;
mod plan;
mod search;
mod trial;
mod uses;

use std::cell::OnceCell;

use evmgate_plugin_api::{Contract, Evidence, Function, Id, Level, U256, Value, abi, op};
use rustc_hash::FxHashSet;

use self::arithmetic::{Arithmetic, Kind, is_signed_operation};
use self::error::Slot;
use self::intent::Change;
use self::plan::{Plan, Sink};
use self::search::Witness;
use self::uses::Uses;
use crate::{ContractGraph, RuleKind, Site};

const PANIC_SELECTOR: [u8; 4] = [0x4e, 0x48, 0x7b, 0x71];

pub fn sites<'a>(contract: &Contract<'a>, with_notes: bool) -> Vec<Site<'a>> {
    // Where the compiler checks arithmetic, leaving the check out is a choice, and worth no note.
    let has_checks = contract.runtime_code.as_slice().windows(4).any(|bytes| bytes == PANIC_SELECTOR);
    let signed_fields = OnceCell::new();
    let is_signed_state = |value: Value| {
        let read = value.uncast().as_access();
        read.is_some_and(|it| {
            signed_fields.get_or_init(|| signed_state(contract)).contains(&(it.variable_id(), it.bytes()))
        })
    };
    let mut sites = Vec::new();
    for function in contract.entry_points() {
        let (uses, mut slots) = (OnceCell::new(), Vec::new());
        for operation in function.all_values().filter(|&it| is_programs(it, has_checks)).filter_map(Arithmetic::of) {
            if has_checks && operation.value.operands().all(|it| !it.is_constant()) && check::is_checked(operation) {
                continue;
            }
            let uses = uses.get_or_init(|| Uses::of(function));
            let operation = operation.typed(uses, &is_signed_state);
            if operation.is_plain_negation(uses)
                || check::is_checked(operation)
                || intent::is_modular(operation, uses)
                || intent::is_coding(operation, uses)
            {
                continue;
            }
            let mut sinks = plan::effects(operation, uses);
            sinks.retain(|&it| Sink::of(it).is_some());
            if !with_notes && is_note_at_most(operation, &sinks) {
                continue;
            }
            match flaw(operation, &sinks, uses, contract, &mut slots) {
                Some(site) => sites.push(site),
                None if !with_notes || !plain::is_written_by_hand(operation, uses) => {}
                None => sites.push(plain_site(operation, (!has_checks).then_some(Level::Note))),
            }
        }
    }
    sites
}

fn is_programs(value: Value, has_checks: bool) -> bool {
    matches!(value.op(), op::ADD | op::SUB | op::MUL | op::EXP | op::SHL)
        && !value.is(abi::VALUE_BOILERPLATE)
        && !value.comes_from(abi::FROM_SIZE)
        && value.comes_from(if has_checks { abi::FROM_CHOICE | abi::FROM_STORAGE } else { u32::MAX })
        && !value.block().reverts()
}

/// The fields of storage that some function compares or divides with a sign.
fn signed_state(contract: &Contract) -> FxHashSet<(Id, u32)> {
    let operations = contract.entry_points().flat_map(Function::all_values).filter(|&it| is_signed_operation(it));
    let reads = operations.flat_map(Value::operands).filter_map(|operand| operand.uncast().as_access());
    reads.map(|read| (read.variable_id(), read.bytes())).collect()
}

/// The privileged are trusted with their numbers, except against a limit that is set for them, or in the books.
fn is_trusted(operation: Arithmetic, is_open: bool, passes_guard: bool) -> bool {
    !is_open && !passes_guard && Change::of(operation.value).is_none()
        || operation.value.function().is(abi::FUNCTION_INITIALIZER)
}

fn is_note_at_most(operation: Arithmetic, sinks: &[Value]) -> bool {
    let has_guard = sinks.iter().any(|it| it.op() == op::JUMPI);
    is_trusted(operation, operation.value.block().reach() == abi::REACH_ANYONE, has_guard)
}

fn flaw<'a>(
    operation: Arithmetic<'a>,
    sinks: &[Value<'a>],
    uses: &Uses<'a>,
    contract: &Contract<'a>,
    slots: &mut Vec<Slot>,
) -> Option<Site<'a>> {
    if sinks.is_empty() || intent::is_running_rate(operation) || intent::is_own_call(operation) {
        return None;
    }
    let plan = Plan::new(operation, sinks, !intent::is_unguarded_debit(operation), uses, contract)?;
    slots.resize(operation.value.function().values.len(), Slot::default());
    let witness = search::witness(&plan, slots).filter(|_| !intent::is_mirrored(operation, uses, contract))?;
    let function = operation.value.function();
    let is_open = operation.value.block().reach().max(witness.at.block().reach()) == abi::REACH_ANYONE;
    let is_whole = is_open && witness.sink != Sink::Call && witness.is_sure && !function.is(abi::FUNCTION_VIEW);
    let level = match () {
        () if is_trusted(operation, is_open, witness.sink == Sink::Guard) => Level::Note,
        () if is_whole => Level::Error,
        () => Level::Warning,
    };
    let (harm, label) = match witness.sink {
        Sink::Payment => ("decides a payment", "the wrapped number is paid here"),
        Sink::Write => ("is stored", "the wrapped number is stored here"),
        Sink::Guard => ("passes a check", "this check passes only because of the wrap"),
        Sink::Call => ("goes to another contract", "the wrapped number is passed on here"),
    };
    let origin = plan.choice.filter(|it| it.as_access().is_some());
    let evidence = [
        origin.map(|read| Evidence::new(read, "anyone can set this number")),
        Some(Evidence::new(operation.value, example(operation, &witness))),
        Some(Evidence::new(witness.at, label)),
    ];
    let who = if is_open { "a caller" } else { "a privileged caller" };
    let message = format!("{who} can make this {} wrap, and the result {harm}", name(operation));
    Some(site(operation, Some(level), message, evidence.into_iter().flatten().collect()))
}

fn plain_site(operation: Arithmetic<'_>, facts: Option<Level>) -> Site<'_> {
    let evidence = vec![Evidence::new(operation.value, "nothing checks this for overflow")];
    site(operation, facts, format!("this {} is not checked", name(operation)), evidence)
}

fn site<'a>(operation: Arithmetic<'a>, facts: Option<Level>, message: String, evidence: Vec<Evidence<'a>>) -> Site<'a> {
    let graph = ContractGraph::default();
    Site { rule: RuleKind::Overflow, value: operation.value, facts, is_doubtful: false, message, evidence, graph }
}

fn name(operation: Arithmetic) -> String {
    let noun = match operation.kind {
        Kind::Add => "addition",
        Kind::Subtract => "subtraction",
        Kind::Multiply => "multiplication",
        Kind::Power => "power",
    };
    format!("`{}int{}` {noun}", if operation.is_signed { "" } else { "u" }, operation.bits)
}

fn example(operation: Arithmetic, witness: &Witness) -> String {
    let [a, b] = witness.numbers.map(|word| {
        let is_negative = operation.is_signed && word.bit(255);
        let (sign, size) = if is_negative { ("-", word.wrapping_neg()) } else { ("", word) };
        let (bits, below) = (size.bit_len(), arithmetic::low_mask(size.bit_len().max(1)) - size);
        match bits {
            ..=64 => format!("{sign}{size}"),
            _ if size.is_power_of_two() => format!("{sign}2^{}", bits - 1),
            _ if below.bit_len() < 64 => format!("{sign}(2^{bits} - {})", below + U256::ONE),
            _ => format!("{sign}{:.3e}", f64::from(size)),
        }
    });
    let symbol = ["+", "-", "*", "**"][operation.kind as usize];
    format!("it wraps for {a} {symbol} {b}")
}
