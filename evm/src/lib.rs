//! Lifts EVM bytecode to functions with control flow, effects and data flow. Does no I/O, and accepts any bytes.
//!
//! `code` decodes; `control` finds entry points and gives each a context-sensitive flow graph; `ssa` walks that
//! graph with a model of memory; `facts` adds storage identity, sources, guards and privileges.

mod code;
mod control;
mod facts;
mod lifted;
mod ssa;
mod words;

use evmgate_plugin_api::{abi, bounded, op};

use crate::code::Code;
pub use crate::code::{Bytecode, instruction_offsets};
use crate::control::Entry;
pub use crate::lifted::Lifted;
use crate::lifted::LiftedFunction;
use crate::ssa::{FreePointer, Program, Unit};
use crate::words::Words;

/// Everything known of one contract's code.
#[derive(Clone, Default)]
pub struct Input<'a> {
    pub name: &'a str,
    pub runtime: Bytecode<'a>,
    pub creation: Option<Bytecode<'a>>,
    /// The runtime code of the libraries that `links` refer to, where it is known.
    pub libraries: Vec<Option<Bytecode<'a>>>,
    pub signatures: &'a [(u32, String)],
}

pub fn lift(input: &Input) -> Lifted {
    lift_as(input, FreePointer::Kept)
}

/// As the first release did, which lost track of memory in some code. Catalogues of bugs hold hashes of what it gave.
pub fn lift_as_first_release(input: &Input) -> Lifted {
    lift_as(input, FreePointer::Lossy)
}

fn lift_as(input: &Input, free_pointer: FreePointer) -> Lifted {
    let mut words = Words::default();
    let libraries = input.libraries.iter().map(|code| code.as_ref().map(|code| Unit::new(code, &mut words))).collect();
    let runtime = Unit::new(&input.runtime, &mut words);
    let mut program = Program::new(libraries, words, free_pointer);
    let mut functions: Vec<LiftedFunction> = Vec::new();
    for entry in &runtime.entries {
        let mut function = program.lift(&runtime.code, entry);
        let known = input.signatures.iter().find(|(selector, _)| *selector == entry.selector);
        function.name = match entry.kind {
            abi::FUNCTION_SELECTED => known.map_or_else(|| format!("{:08x}", entry.selector), |(_, name)| name.clone()),
            abi::FUNCTION_RECEIVE => "receive()".to_owned(),
            _ => "fallback()".to_owned(),
        };
        // Every dispatcher has a fallback; it counts only where it does something.
        if entry.kind == abi::FUNCTION_SELECTED || !function.always_reverts() {
            functions.push(function);
        }
    }
    let mut immutables = Vec::new();
    if let Some(creation) = &input.creation {
        // solc puts the code that is deployed after the constructor's, which never jumps into it.
        let copy = memchr::memmem::find(creation.bytes, input.runtime.bytes)
            .filter(|&at| !input.signatures.is_empty() && creation.bytes[..at].ends_with(&[op::INVALID as u8]));
        let code = Code::decode_start(creation, copy.unwrap_or(creation.bytes.len()), true, &mut program.words);
        let mut constructor = program.lift(&code, &Entry::constructor());
        constructor.name = "constructor()".to_owned();
        immutables = constructor.immutables(input.runtime.immutables);
        functions.push(constructor);
    }
    let mut lifted = Lifted {
        name: input.name.to_owned(),
        runtime_code: input.runtime.bytes.to_vec(),
        creation_code: input.creation.as_ref().map_or_else(Vec::new, |code| code.bytes.to_vec()),
        functions,
        words: program.words,
        variables: Vec::new(),
        immutables,
    };
    if bounded(|| facts::complete(&mut lifted)).is_none() {
        for function in &mut lifted.functions {
            let (kind, selector, name) = (function.kind, function.selector, std::mem::take(&mut function.name));
            *function = LiftedFunction { kind, selector, name, ..ssa::unknown_function(&mut lifted.words) };
        }
        (lifted.variables, lifted.immutables) = Default::default();
    }
    lifted
}

/// If `bytes` is creation code, the runtime code that it deploys.
pub fn deployed_code(bytes: &[u8]) -> Option<&[u8]> {
    let mut words = Words::default();
    let bytecode = Bytecode { bytes, ..Bytecode::default() };
    let unit = Unit::new(&bytecode, &mut words);
    if unit.entries.iter().any(|entry| entry.kind == abi::FUNCTION_SELECTED) {
        return None;
    }
    let code = Code::decode(&bytecode, true, &mut words);
    let range = Program::new(Vec::new(), words, FreePointer::Kept).lift(&code, &Entry::constructor()).deployed?.code;
    bytes.get(range)
}
