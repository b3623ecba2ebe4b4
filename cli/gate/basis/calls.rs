//! Calls: of the contract's own functions, of other contracts, and of what Solidity and its assembly have built in.

use super::declarations::{Function, is_elementary};
use super::evaluate::variable_of;
use super::syntax::Expression;
use super::term::{FROM_BLOCK, FROM_CALL, FROM_INPUT, FROM_PAYMENT, FROM_STATE, Term, ZERO};
use super::trace::Kind;
use super::walk::Walker;

type Arguments<'a> = &'a [(String, Expression)];

/// Casts that change no value.
const WIDE_TYPES: [&str; 5] = ["address", "payable", "uint", "uint256", "bytes"];
const HASHES: [&str; 4] = ["keccak256", "sha3", "sha256", "ripemd160"];
const ASSEMBLY_CALLS: [&str; 7] =
    ["call", "callcode", "delegatecall", "staticcall", "create", "create2", "selfdestruct"];
const ASSEMBLY_BLOCK_VALUES: [&str; 6] = ["timestamp", "number", "coinbase", "difficulty", "prevrandao", "gaslimit"];

impl<'a> Walker<'a, '_> {
    pub fn invoke(&mut self, callee: &'a Expression, arguments: Arguments<'a>) -> Term {
        let (callee, options) = match callee {
            Expression::Options(callee, options) => (&**callee, &options[..]),
            _ => (callee, &[][..]),
        };
        match callee {
            Expression::Name(name) if self.frame().is_assembly => self.in_assembly(name, arguments),
            Expression::Name(name) if self.local(name).is_none() => self.by_name(name, arguments),
            Expression::Member(whole, name) => self.by_member(whole, name, options, arguments),
            // `new uint256[](length)`, `new bytes(length)`, and then `new Pool(token)`.
            Expression::Index(inner, _) if matches!(**inner, Expression::Prefix(..)) => self.opaque("array", arguments),
            Expression::Prefix(_, kind) if matches!(&**kind, Expression::Name(name) if is_elementary(name)) => {
                self.opaque("array", arguments)
            }
            Expression::Prefix(_, contract) => {
                let contract = self.evaluate(contract);
                self.external(contract, "new", options, arguments)
            }
            // A function pointer, or before 0.7, `to.call.value(amount)(data)`.
            _ => {
                let callee = self.evaluate(callee);
                self.external(callee, "", options, arguments)
            }
        }
    }

    /// Arguments with their names, if they have any.
    fn labelled(&mut self, arguments: Arguments<'a>) -> Vec<Term> {
        let mut parts = self.arguments(arguments);
        parts.extend(arguments.iter().filter(|it| !it.0.is_empty()).map(|it| self.member_name(&it.0)));
        parts
    }

    fn opaque(&mut self, label: &str, arguments: Arguments<'a>) -> Term {
        let parts = self.labelled(arguments);
        self.terms.of(label, &parts)
    }

    fn by_name(&mut self, name: &'a str, arguments: Arguments<'a>) -> Term {
        let (contract, file) = (self.frame().contract, self.frame().file);
        if let Some(result) = self.inline(self.program.functions(name, contract, file), None, arguments) {
            return result;
        }
        let values = self.labelled(arguments);
        let (kind, term) = match (name, &values[..]) {
            ("require" | "assert", &[condition, ..]) => {
                self.require(condition);
                return ZERO;
            }
            (_, &[value]) if WIDE_TYPES.contains(&name) || self.program.contract(name, file).is_some() => return value,
            ("selfdestruct" | "suicide", _) => (Kind::Call, self.terms.from("selfdestruct", &values, FROM_CALL)),
            ("blockhash", _) => (Kind::Operation, self.terms.from(name, &values, FROM_BLOCK)),
            ("addmod" | "mulmod", _) => (Kind::Operation, self.terms.of(name, &values)),
            _ if HASHES.contains(&name) => (Kind::Operation, self.terms.of(name, &values)),
            _ if is_elementary(name) || ["type", "ecrecover", "gasleft"].contains(&name) => {
                return self.terms.of(name, &values);
            }
            // A struct, an event, an error, or a function pointer in storage.
            _ => {
                let callee = self.terms.named("type", name, 0);
                let term = self.terms.of("()", &[&[callee], &values[..]].concat());
                if self.program.field(name, contract, file).is_none() {
                    return term;
                }
                (Kind::Call, term)
            }
        };
        self.record(kind, term)
    }

    fn by_member(
        &mut self,
        whole: &'a Expression,
        name: &str,
        options: Arguments<'a>,
        arguments: Arguments<'a>,
    ) -> Term {
        let (contract, file, program) = (self.frame().contract, self.frame().file, self.program);
        if let Expression::Name(prefix) = whole {
            let is_super = prefix == "super";
            if let Some(scope) = program.contract(if is_super { contract } else { prefix }, file) {
                let functions = program.functions_from(name, scope, is_super.into());
                return self.inline(functions, None, arguments).unwrap_or_else(|| self.by_name_only(name, arguments));
            }
            if ["abi", "string", "bytes", "block"].contains(&&**prefix) {
                return self.opaque(&format!("{prefix}.{name}"), arguments);
            }
        }
        if let ("wrap" | "unwrap", [(_, value)], Expression::Name(prefix)) = (name, arguments, whole)
            && self.local(prefix).is_none()
            && program.field(prefix, contract, file).is_none()
        {
            return self.evaluate(value);
        }
        let place = self.place(whole);
        let attached = if options.is_empty() { program.attached(name, contract, file) } else { Vec::new() };
        if let Some(result) = self.inline(attached, Some((whole, place)), arguments) {
            return result;
        }
        if ["push", "pop"].contains(&name) && self.is_in_storage(whole) && variable_of(self.terms, place).is_some() {
            let parts = [vec![self.read(place)], self.arguments(arguments)].concat();
            let changed = self.terms.of(name, &parts);
            self.write(place, changed);
            return self.terms.of("[]", &[place, changed]);
        }
        let target = self.read(place);
        // Before 0.7, `.value(amount)` and `.gas(limit)` only prepare a call.
        if ["value", "gas"].contains(&name)
            && matches!(whole, Expression::Member(..) | Expression::Call(..))
            && arguments.len() == 1
        {
            let parts = [vec![target], self.arguments(arguments)].concat();
            return self.terms.of(name, &parts);
        }
        self.external(target, name, options, arguments)
    }

    /// A struct, event or error that another contract declares.
    fn by_name_only(&mut self, name: &str, arguments: Arguments<'a>) -> Term {
        let parts = [vec![self.terms.named("type", name, 0)], self.labelled(arguments)].concat();
        self.terms.of("()", &parts)
    }

    /// The term's first part is the target. All ways to send plain ether come out the same.
    fn external(&mut self, target: Term, name: &str, options: Arguments<'a>, arguments: Arguments<'a>) -> Term {
        let (mut ether, mut more) = (ZERO, Vec::new());
        for (option, value) in options {
            let value = self.evaluate(value);
            match &**option {
                "value" => ether = value,
                // A limit on gas is a guard: it can be added, but not taken away.
                "gas" => {
                    let limit = self.terms.of("gas limit", &[value]);
                    self.require(limit);
                }
                _ => more.push(value),
            }
        }
        let (values, empty) = (self.labelled(arguments), self.terms.literal("\"\"", ""));
        let term = match (name, &values[..]) {
            ("transfer" | "send", &[amount]) => self.terms.from("pay", &[target, amount], FROM_CALL | FROM_PAYMENT),
            ("call", &[data]) if data == empty => self.terms.from("pay", &[target, ether], FROM_CALL | FROM_PAYMENT),
            _ => {
                let sources = if name == "transfer" { FROM_CALL | FROM_PAYMENT } else { FROM_CALL };
                self.terms.from(&format!("call {name}"), &[&[target, ether], &values[..], &more[..]].concat(), sources)
            }
        };
        self.record(Kind::Call, term)
    }

    /// Walks each overload that takes this many arguments. `None` if there is none.
    fn inline(
        &mut self,
        mut functions: Vec<&'a Function>,
        receiver: Option<(&'a Expression, Term)>,
        arguments: Arguments<'a>,
    ) -> Option<Term> {
        functions.retain(|it| it.parameters.len() == arguments.len() + usize::from(receiver.is_some()));
        // In a library's own `approve`, `token.approve(to, amount)` is the token's.
        if receiver.is_some() || !functions.iter().all(|it| self.is_running(it)) {
            functions.retain(|it| !self.is_running(it));
        }
        functions.first()?;
        let mut given: Vec<_> = receiver.into_iter().map(|(expression, place)| ("", expression, place)).collect();
        given.extend(arguments.iter().map(|(name, expression)| (&**name, expression, self.place(expression))));
        let mut results = Vec::new();
        for &function in &functions {
            given.sort_by_key(|it| function.parameters.iter().position(|own| !it.0.is_empty() && own.name == it.0));
            let bound = function.parameters.iter().zip(&given);
            let values =
                bound.map(|(parameter, it)| if parameter.is_storage { it.2 } else { self.read(it.2) }).collect();
            let (result, changed) = self.call(function, values);
            changed.into_iter().for_each(|(index, value)| self.change_in_place(given[index].1, value));
            results.push(result);
        }
        results.dedup();
        Some(if let [only] = results[..] { only } else { self.terms.of("overloads", &results) })
    }

    fn in_assembly(&mut self, name: &str, arguments: Arguments<'a>) -> Term {
        let helpers = self.frame().helpers.iter().copied().filter(|it| it.name == name).collect();
        if let Some(result) = self.inline(helpers, None, arguments) {
            return result;
        }
        let (mut values, path) = (self.arguments(arguments), self.path);
        let stores = ["mstore", "mstore8"].contains(&name) || name.ends_with("copy");
        let is_call = ASSEMBLY_CALLS.contains(&name);
        if stores || is_call || ["mload", "keccak256", "return"].contains(&name) {
            let memory = std::mem::take(&mut self.frame().memory);
            values.push(memory.get(path, self.terms));
            self.charge(memory.later.len());
            self.frame().memory = memory;
        }
        let (kind, term) = match (name, &values[..]) {
            ("iszero", &[value]) => return self.terms.not(value),
            ("caller", _) => return self.global("msg.sender"),
            ("origin", _) => return self.global("tx.origin"),
            ("callvalue", _) => return self.global("msg.value"),
            _ if ASSEMBLY_BLOCK_VALUES.contains(&name) => return self.global(&format!("block.{name}")),
            ("sload" | "tload" | "sstore" | "tstore", &[slot, ref value @ ..]) => {
                let location = self.terms.from("storage", &[slot], FROM_STATE);
                value.iter().for_each(|&value| self.write(location, value));
                return self.read(location);
            }
            ("revert" | "invalid", _) => (Kind::Revert, ZERO),
            ("return" | "stop", _) => (Kind::Return, self.terms.of(name, &values)),
            ("blockhash", _) => (Kind::Operation, self.terms.from(name, &values, FROM_BLOCK)),
            ("calldataload" | "calldatacopy", _) => (Kind::Operation, self.terms.from(name, &values, FROM_INPUT)),
            _ if is_call => (Kind::Call, self.terms.from(name, &values, FROM_CALL)),
            _ => (Kind::Operation, self.terms.of(if name == "mod" { "%" } else { name }, &values)),
        };
        if stores || is_call {
            self.frame().memory.set(path, term);
        }
        self.record(kind, term)
    }
}
