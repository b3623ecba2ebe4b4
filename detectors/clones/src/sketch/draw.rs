//! From lifted values to nodes: memory, branches and joins.

use evmgate_plugin_api::{Access, Block, Function, Id, NONE, Value, abi, op};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::label::{self, Label};
use super::{DETAIL_ROLE, Node, Sketch};

/// Limits on fan-out, which keep the number of paths through a node small.
const MOST_CHOICES: usize = 4;
const MOST_WORDS: usize = 6;
const CONTROL_ROLE: u8 = 11;

/// The nodes that a value may be. The dispatcher's values are none, so a function's selector never shows.
pub type Choices = SmallVec<[u32; MOST_CHOICES]>;

pub struct Drawing<'a> {
    sketch: Sketch,
    choices: Vec<Choices>,
    constants: FxHashMap<Id, u32>,
    /// The value being drawn, and the edges of its next node.
    pub current: Value<'a>,
    pending: Vec<(u8, u32)>,
    pub writes: Vec<Access<'a>>,
    /// For each variable that a guard tests as it is, that guard.
    pub flags: FxHashMap<Id, u32>,
    /// The addresses at which zero was stored last, each with that block.
    cleared: FxHashMap<Id, Id>,
    controls: Vec<Option<Value<'a>>>,
}

pub fn draw<'a>(function: &'a Function<'a>) -> Sketch {
    let size = function.values.len();
    let mut drawing = Drawing {
        sketch: Sketch { nodes: Vec::with_capacity(size), edges: Vec::with_capacity(2 * size), flow: Vec::new() },
        choices: vec![Choices::new(); size],
        constants: FxHashMap::default(),
        current: function.value(0),
        pending: Vec::new(),
        writes: Vec::new(),
        flags: FxHashMap::default(),
        cleared: FxHashMap::default(),
        controls: vec![None; function.blocks.len()],
    };
    let (mut counters, always_reverts) = (Vec::new(), function.all_blocks().next().is_some_and(|it| it.reverts()));
    for block in function.all_blocks() {
        if block.reverts() && !always_reverts {
            block.values().next_back().filter(|last| last.op() == op::REVERT).inspect(|&last| drawing.revert(last));
            continue;
        }
        let earlier = block.predecessors().filter(|from| from.id() < block.id());
        drawing.sketch.flow.extend(earlier.map(|from| (block.id(), from.id())));
        drawing.enter(block);
        for value in block.values() {
            drawing.current = value;
            drawing.choices[value.index()] = if value.op() != op::PHI || !block.is_loop_header() {
                drawing.value(value)
            } else if value.operands().any(|operand| operand.op() == op::BLEND) {
                // Bytes that a loop fills. Compilers differ in when they copy with a loop.
                Choices::new()
            } else {
                counters.push(value);
                drawing.node(Label::plain(label::LOOP))
            };
        }
    }
    for counter in counters {
        drawing.close_loop(counter);
    }
    drawing.sketch
}

impl<'a> Drawing<'a> {
    fn value(&mut self, value: Value<'a>) -> Choices {
        if let Some(access) = value.as_access() {
            return self.access(access, access.bytes());
        }
        if let Some(call) = value.as_call() {
            return self.call(call);
        }
        let mut label = Label::plain(value.op());
        match value.op() {
            operation if op::is_pure(operation) => return self.expression(value),
            op::PHI | op::BLEND => return self.join(value),
            op::JUMPI => return self.branch(value),
            op::CALLDATALOAD => match value.operand(0).small() {
                Some(0) if value.function().kind != abi::FUNCTION_CONSTRUCTOR => return Choices::new(),
                Some(offset) => {
                    self.detail(offset);
                    label = Label::plain(label::ARGUMENT);
                }
                None if value.operand(0).comes_from(abi::FROM_SIZE) => {
                    self.link(0, value.operand(0));
                    self.link_control();
                }
                None => {
                    self.link(DETAIL_ROLE, value.operand(0));
                    label = Label::plain(label::ARGUMENT);
                }
            },
            op::MLOAD => return self.load(value),
            op::MSTORE if self.restores(value.operand(0), value.operand(1)) => label = Label::plain(label::RESTORE),
            op::MSTORE => return Choices::new(),
            op::LOG1..=op::LOG4 => {
                self.link(DETAIL_ROLE, value.operand(0));
                self.link_all(value.operands().skip(1));
            }
            // A small constant in a hash is nearly always a slot.
            op::KECCAK256 => {
                for (word, role) in value.operands().take(MOST_WORDS).zip(0..) {
                    self.link(if word.small().is_some() { DETAIL_ROLE } else { role }, word);
                }
            }
            op::REVERT => self.revert(value),
            op::CALLDATACOPY | op::CODECOPY | op::MCOPY => {}
            op::RETURNDATACOPY => self.link(0, value.operand(value.operands().len() - 1)),
            _ => self.link_all(value.operands()),
        }
        self.node(label)
    }

    /// Whether a store refills a word that was cleared for the length of a loop. Other stores show in what is loaded.
    fn restores(&mut self, place: Value<'a>, stored: Value<'a>) -> bool {
        let block = self.current.block();
        let is_scratch = place.small().is_some_and(|address| address < 128);
        let cleared = self.cleared.remove(&place.class()).filter(|_| !is_scratch);
        if stored.is_zero() {
            self.cleared.insert(place.class(), block.id());
        }
        let is_loop = |above: Block| above.is_loop_header() && !above.is(abi::BLOCK_BOILERPLATE);
        cleared.is_some_and(|since| block.dominators().take_while(|above| above.id() > since).any(is_loop))
    }

    /// Whether the lifter sees through memory to a call's answer depends on the compiler, so a load may be that too.
    fn load(&mut self, value: Value<'a>) -> Choices {
        // Where a constant address lies depends on what was allocated before.
        if !value.operand(0).is_constant() {
            self.link(0, value.operand(0));
        }
        let contents = value.inputs().filter(|content| !content.is_constant()).take(MOST_CHOICES);
        let contents: Choices = contents.flat_map(|content| self.computed(content)).take(MOST_CHOICES).collect();
        self.link_choices(1, &contents);
        let mut choices = self.node(Label::plain(op::MLOAD));
        choices.extend(contents.into_iter().rfind(|&node| self.sketch.nodes[node as usize].label.kind == op::RESULT));
        choices
    }

    fn join(&mut self, value: Value<'a>) -> Choices {
        let mut all = Choices::new();
        // Constants last: where not all fit, they say the least.
        let (computed, constant) = (value.operands().filter(|it| !it.is_constant()), value.operands());
        for operand in computed.chain(constant.filter(|it| it.is_constant())) {
            for choice in self.of(operand) {
                if all.len() < MOST_CHOICES && !all.contains(&choice) {
                    all.push(choice);
                }
            }
        }
        if value.op() == op::PHI && !value.is(abi::VALUE_BOILERPLATE) {
            self.link_choices(0, &all);
            self.node(Label::plain(op::PHI));
        }
        all
    }

    fn branch(&mut self, value: Value<'a>) -> Choices {
        let (tests, is_same) = self.test(value.operand(0));
        if tests.is_empty() {
            return tests;
        }
        let is_joined = value.operand(0).unnegated().0.op() == op::PHI;
        if let Some((_, holds)) = value.block().requirement() {
            let kind = if holds == is_same { label::REQUIRE } else { label::FORBID };
            self.link_choices(0, &tests);
            let guard = self.node(Label::plain(if is_joined { label::REQUIRE_SEVERAL } else { kind }))[0];
            let tested = tests.iter().map(|&test| self.sketch.value(test));
            let reads = tested.filter_map(|id| value.function().value(id).uncast().as_access());
            self.flags.extend(reads.map(|read| (read.variable_id(), guard)));
        }
        self.link_choices(0, &tests);
        self.node(Label::plain(label::IF))
    }

    /// Notes the nearest branch of the program's own that decides whether the block runs.
    fn enter(&mut self, block: Block<'a>) {
        let Some(above) = block.dominators().next() else { return };
        let decides = block.predecessors().len() == 1 && !above.is(abi::BLOCK_GUARD | abi::BLOCK_BOILERPLATE);
        self.controls[block.index()] = above.branch().filter(|_| decides).or(self.controls[above.index()]);
    }

    pub fn link_control(&mut self) {
        self.controls[self.current.block().index()].inspect(|&branch| self.link(CONTROL_ROLE, branch));
    }

    fn close_loop(&mut self, counter: Value<'a>) {
        for (operand, from) in counter.operands().zip(counter.block().predecessors()) {
            self.link(u8::from(from.id() >= counter.block().id()), operand);
        }
        let edges = self.take_edges();
        self.sketch.nodes[self.choices[counter.index()][0] as usize].edges = edges;
    }

    /// As `of`, without constants: a test of an error code says only which branches were joined.
    pub fn computed(&mut self, value: Value<'a>) -> Choices {
        let mut choices = self.of(value);
        choices.retain(|&mut node| self.sketch.value(node) != NONE);
        choices
    }

    pub fn of(&mut self, value: Value<'a>) -> Choices {
        let Some(word) = value.constant() else { return self.choices[value.index()].clone() };
        let node = self.constants.get(&value.id()).copied();
        let node = node.unwrap_or_else(|| self.leaf(Label::word(label::CONSTANT, word)));
        self.constants.insert(value.id(), node);
        smallvec![node]
    }

    pub fn link(&mut self, role: u8, value: Value<'a>) {
        let is_offset =
            value.small().is_some_and(|number| number.is_multiple_of(32) && (64..1 << 16).contains(&number));
        let choices = self.of(value);
        self.link_choices(if is_offset { DETAIL_ROLE } else { role }, &choices);
    }

    pub fn link_all(&mut self, values: impl Iterator<Item = Value<'a>>) {
        values.take(MOST_WORDS).zip(0..).for_each(|(value, role)| self.link(role, value));
    }

    pub fn link_choices(&mut self, role: u8, choices: &[u32]) {
        self.pending.extend(choices.iter().map(|&target| (role, target)));
    }

    pub fn detail(&mut self, number: u64) {
        let leaf = self.leaf(Label::number(label::CONSTANT, number));
        self.pending.push((DETAIL_ROLE, leaf));
    }

    pub fn leaf(&mut self, label: Label) -> u32 {
        let node = Node { label, hash: label.hash(), value: NONE, block: 0, is_boilerplate: true, edges: 0..0 };
        self.sketch.nodes.push(node);
        self.sketch.nodes.len() as u32 - 1
    }

    /// A node for the current value, with the edges linked since the last one.
    pub fn node(&mut self, label: Label) -> Choices {
        let (value, edges) = (self.current, self.take_edges());
        let is_boilerplate = value.is(abi::VALUE_BOILERPLATE) && label.kind != label::RESTORE;
        let node =
            Node { label, hash: label.hash(), value: value.id(), block: value.block().id(), is_boilerplate, edges };
        self.sketch.nodes.push(node);
        smallvec![self.sketch.nodes.len() as u32 - 1]
    }

    fn take_edges(&mut self) -> std::ops::Range<u32> {
        let start = self.sketch.edges.len() as u32;
        self.sketch.edges.append(&mut self.pending);
        start..self.sketch.edges.len() as u32
    }
}
