//! The lifter against execution. Each trace from revm must be a path through the lifted function, must meet every
//! call and storage access there, and must give them the operands that the lifted data flow says.

use std::collections::HashMap;

use alloy_primitives::{Address, TxKind, U256, hex, keccak256};
use evmgate_evm::{Bytecode, Input, lift};
use evmgate_plugin_api::{Block, Function, Id, NONE, Value, abi, op};
use revm::context::TxEnv;
use revm::database::{CacheDB, EmptyDB};
use revm::interpreter::Interpreter;
use revm::interpreter::interpreter_types::Jumps;
use revm::primitives::hardfork::SpecId;
use revm::state::AccountInfo;
use revm::{Context, InspectCommitEvm, Inspector, MainBuilder, MainContext};
use serde_json::Value as Json;

use crate::tools::{MODES, Mode, Outcome, SOLC, command, compile, fixture, repository, tool};

const ARGUMENTS: [(u64, u64); 9] = [(0, 0), (1, 0), (0, 1), (2, 1), (3, 3), (4, 2), (5, 7), (2, 0), (12, 5)];
const SENDER: Address = Address::repeat_byte(0xaa);

struct Step {
    address: Address,
    pc: u32,
    op: u16,
    /// Before the instruction; the top is last.
    stack: Vec<U256>,
}

#[derive(Default)]
struct Trace(Vec<Step>);

impl<Ctx> Inspector<Ctx> for Trace {
    fn step(&mut self, machine: &mut Interpreter, _: &mut Ctx) {
        let (pc, op) = (machine.bytecode.pc() as u32, machine.bytecode.opcode().into());
        self.0.push(Step { address: machine.input.target_address, pc, op, stack: machine.stack.data().clone() });
    }
}

struct Chain {
    database: CacheDB<EmptyDB>,
    nonce: u64,
}

impl Chain {
    fn new() -> Self {
        let mut database = CacheDB::default();
        database.insert_account_info(SENDER, AccountInfo::default());
        Self { database, nonce: 0 }
    }

    fn send(&mut self, kind: TxKind, data: Vec<u8>) -> (Option<Address>, Trace) {
        let mut trace = Trace::default();
        let context = Context::mainnet()
            .with_db(&mut self.database)
            .modify_cfg_chained(|cfg| cfg.set_spec_and_mainnet_gas_params(SpecId::CANCUN));
        let transaction =
            TxEnv::builder().caller(SENDER).nonce(self.nonce).kind(kind).data(data.into()).gas_limit(15_000_000);
        let result =
            context.build_mainnet_with_inspector(&mut trace).inspect_tx_commit(transaction.build_fill()).unwrap();
        self.nonce += 1;
        (result.created_address(), trace)
    }
}

/// Follows a trace through a lifted function.
struct Replay<'t> {
    steps: &'t [Step],
    next: usize,
    /// What each lifted value was when it last ran.
    words: HashMap<Id, U256>,
    compared: usize,
}

impl Replay<'_> {
    fn word(&self, value: Value) -> Option<U256> {
        value.constant().or_else(|| self.words.get(&value.id()).copied())
    }

    fn follow(&mut self, function: &Function) {
        let (mut block, mut from) = (function.block(0), None);
        loop {
            self.enter(block, from);
            // A loop has a block of its own before its header, which holds no instructions.
            let header =
                block.successors().find(|next| next.record().pc == block.record().pc && next.id() == block.id() + 1);
            if let Some(header) = header.filter(|_| block.record().last_pc == block.record().pc) {
                (from, block) = (Some(block), header);
                continue;
            }
            self.run(block);
            let Some(step) = self.steps.get(self.next) else { return };
            let next = block.successors().find(|next| next.record().pc == step.pc);
            let next = next.unwrap_or_else(|| panic!("no edge from {:#x} to {:#x}", block.record().last_pc, step.pc));
            (from, block) = (Some(block), next);
        }
    }

    fn enter(&mut self, block: Block, from: Option<Block>) {
        let Some(edge) = block.predecessors().position(|it| Some(it) == from) else { return };
        for (phi, word) in block.phis().map(|phi| (phi.id(), self.word(phi.operand(edge)))).collect::<Vec<_>>() {
            self.words.remove(&phi);
            self.words.extend(word.map(|word| (phi, word)));
        }
    }

    fn run(&mut self, block: Block) {
        while let Some(step) = self.steps.get(self.next) {
            self.next += 1;
            let own = block.values().rfind(|value| value.pc() == step.pc && value.op() != op::PHI);
            let is_effect = op::changes_state(step.op) || matches!(step.op, op::SLOAD | op::TLOAD | op::STATICCALL);
            assert!(
                !is_effect || own.is_some_and(|it| it.op() == step.op),
                "{} at {:#x} is missing",
                op::name(step.op),
                step.pc
            );
            if let Some(value) = own {
                self.compare(value, step);
            }
            if step.pc == block.record().last_pc && (step.op != op::JUMPDEST || block.record().pc == step.pc) {
                return self.pass_over_recursion(block, step);
            }
        }
    }

    fn compare(&mut self, value: Value, step: &Step) {
        // Which lifted operand is which stack item, from the top.
        let pairs: &[(usize, usize)] = match value.op() {
            op::SSTORE | op::TSTORE | op::MSTORE | op::STATICCALL | op::DELEGATECALL => &[(0, 0), (1, 1)],
            op::SLOAD | op::TLOAD => &[(0, 0)],
            op::CALL => &[(0, 0), (1, 1), (2, 2)],
            op::JUMPI => &[(0, 1)],
            _ => &[],
        };
        for &(operand, depth) in pairs {
            if let Some(word) = self.word(value.operand(operand)) {
                assert_eq!(
                    word,
                    step.stack[step.stack.len() - 1 - depth],
                    "operand {operand} of {} at {:#x}",
                    op::name(step.op),
                    step.pc
                );
                self.compared += 1;
            }
        }
        let has_result = op::stack_effect(step.op).is_none_or(|(_, results)| results == 1);
        let result =
            self.steps.get(self.next).filter(|next| has_result && next.pc > step.pc).and_then(|next| next.stack.last());
        self.words.remove(&value.id());
        self.words.extend(result.map(|&word| (value.id(), word)));
    }

    fn pass_over_recursion(&mut self, block: Block, jump: &Step) {
        let Some(call) = block.values().find(|value| value.op() == op::INTERNAL_CALL) else { return };
        let results = block.values().filter(|value| value.op() == op::RESULT && value.detail() != NONE).count();
        let (height, pc) =
            (jump.stack.len() - call.operands().len() - 2 + results, block.successors().next().unwrap().record().pc);
        self.next +=
            self.steps[self.next..].iter().position(|step| (step.pc, step.stack.len()) == (pc, height)).unwrap();
    }
}

struct Compiled {
    creation: String,
    runtime: String,
    signatures: Vec<String>,
    /// Byte offsets of the library's address in the runtime code.
    links: Vec<(u32, u32)>,
}

impl Compiled {
    fn from_solc(contract: &Json) -> Self {
        let (evm, text) = (&contract["evm"], |json: &Json| json.as_str().unwrap().to_owned());
        let uses = evm["deployedBytecode"]["linkReferences"]["S.sol"]["Books"].as_array().into_iter().flatten();
        Self {
            creation: text(&evm["bytecode"]["object"]),
            runtime: text(&evm["deployedBytecode"]["object"]),
            signatures: evm["methodIdentifiers"].as_object().unwrap().keys().cloned().collect(),
            links: uses.map(|it| (it["start"].as_u64().unwrap() as u32, 0)).collect(),
        }
    }
}

fn linked(code: &str, library: Address) -> Vec<u8> {
    let mut code = code.trim().to_owned();
    while let Some(start) = code.find("__$") {
        code.replace_range(start..start + 40, &hex::encode(library));
    }
    hex::decode(code).unwrap()
}

fn check(subject: &Compiled, library: Option<&Compiled>) {
    let mut chain = Chain::new();
    let deployed =
        library.map(|library| chain.send(TxKind::Create, hex::decode(&library.creation).unwrap()).0.unwrap());
    let creation = linked(&subject.creation, deployed.unwrap_or_default());
    let (address, constructed) = chain.send(TxKind::Create, creation.clone());
    let (address, runtime) = (address.unwrap(), linked(&subject.runtime, Address::ZERO));
    let library = library.map(|library| hex::decode(&library.runtime).unwrap());
    let input = Input {
        runtime: Bytecode { bytes: &runtime, links: &subject.links, immutables: &[] },
        creation: Some(Bytecode { bytes: &creation, ..Bytecode::default() }),
        libraries: vec![library.as_deref().map(|bytes| Bytecode { bytes, ..Bytecode::default() })],
        ..Input::default()
    };
    lift(&input).view(|contract| {
        assert!(contract.functions.iter().all(|function| !function.is(abi::FUNCTION_INCOMPLETE)));
        let replay = |function: &Function, mut trace: Trace| {
            trace.0.retain(|step| step.address == address);
            let mut replay = Replay { steps: &trace.0, next: 0, words: HashMap::new(), compared: 0 };
            replay.follow(function);
            replay.compared
        };
        let mut compared = replay(contract.functions.iter().next_back().unwrap(), constructed);
        for signature in subject.signatures.iter().filter(|signature| signature.ends_with("(uint256,uint256)")) {
            let selector: [u8; 4] = keccak256(signature)[..4].try_into().unwrap();
            let function =
                contract.functions.iter().find(|function| function.selector == u32::from_be_bytes(selector)).unwrap();
            for (a, b) in ARGUMENTS {
                println!("{signature} with {a}, {b}");
                let data =
                    [&selector[..], &U256::from(a).to_be_bytes::<32>(), &U256::from(b).to_be_bytes::<32>()].concat();
                compared += replay(function, chain.send(TxKind::Call(address), data).1);
            }
        }
        assert!(compared > 200, "only {compared} operands were compared");
    });
}

#[test]
fn current_solc_under_each_setting() {
    for mode in MODES {
        for file in ["Portable.sol", "Modern.sol"] {
            println!("{file} {mode:?}");
            let contracts = compile(&fixture(&format!("execution/{file}")), SOLC, mode);
            check(
                &Compiled::from_solc(&contracts["Subject"]),
                contracts.get("Books").map(Compiled::from_solc).as_ref(),
            );
        }
    }
}

#[test]
fn earlier_solc_versions() {
    for version in ["0.4.26", "0.5.17", "0.6.12", "0.7.6"] {
        for mode in [Mode::Plain, Mode::Optimized] {
            println!("{version} {mode:?}");
            check(&Compiled::from_solc(&compile(&fixture("execution/Portable.sol"), version, mode)["Subject"]), None);
        }
    }
}

#[test]
fn vyper_with_each_kind_of_dispatcher() {
    for version in ["0.3.10", "0.4.3"] {
        for optimize in ["none", "gas", "codesize"] {
            println!("{version} {optimize}");
            let mut vyper = command(tool(&format!("bin/vyper-{version}")), &repository("tests/fixtures/execution"));
            let output =
                Outcome::of(vyper.args(["--optimize", optimize, "-f", "bytecode,bytecode_runtime", "subject.vy"]), "")
                    .exits(0);
            let [creation, runtime] = [0, 1].map(|line| output.stdout.lines().nth(line).unwrap().to_owned());
            let signatures = ["store", "index", "pay"].map(|name| format!("{name}(uint256,uint256)")).into();
            check(&Compiled { creation, runtime, signatures, links: Vec::new() }, None);
        }
    }
}
