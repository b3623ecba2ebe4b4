//! Nodes for storage, calls and reverts.

use evmgate_plugin_api::{Access, Call, NONE, Value, op};

use super::draw::{Choices, Drawing};
use super::label::{self, Label, mix};

impl<'a> Drawing<'a> {
    /// Messages and error names are details, which stand on their own.
    pub fn revert(&mut self, value: Value<'a>) {
        let words = value.operands().filter_map(Value::constant).filter(|word| word.bit_len() > 64);
        let selector = value.selector().map(|selector| Label::number(label::DETAIL, selector));
        self.current = value;
        for label in words.map(|word| Label::word(label::DETAIL, word)).chain(selector) {
            self.node(label);
        }
    }

    /// `bytes` are those of one field: the optimizer reads a slot once for several.
    pub fn access(&mut self, access: Access<'a>, bytes: u32) -> Choices {
        let (value, variable) = (access.value(), access.variable());
        if bytes == 0 {
            return Choices::new();
        }
        let shape = variable.path.iter().fold(u64::from(bytes.count_ones()), |hash, &it| mix(hash, it.into()));
        let label = Label::number(value.op(), shape & 0xffff_ffff);
        if access.is_write() {
            self.shared_keys(access, label);
            if let Some(&guard) = self.flags.get(&access.variable_id()) {
                self.link_choices(0, &[guard]);
                self.node(Label::plain(label::SETS_TESTED));
            }
        }
        match (variable.root != NONE).then(|| value.function().value(variable.root)) {
            None => self.link(1, access.slot()),
            Some(root) => match root.small() {
                Some(slot) => self.detail(slot << 8 | u64::from(bytes.trailing_zeros())),
                // A slot that a standard fixes, as opposed to one that the order of declarations gave.
                None => self.link(1, root),
            },
        }
        if let Some(stored) = access.stored() {
            self.link(0, stored);
            self.link_control();
        }
        access.keys().zip(2..5).for_each(|(key, role)| self.link(role, key));
        self.node(label)
    }

    /// Says which keys of a write are those of the last few writes, which no path through operands shows.
    fn shared_keys(&mut self, write: Access<'a>, label: Label) {
        let recent = self.writes[self.writes.len().saturating_sub(2)..].to_vec();
        for earlier in recent {
            for (key, at) in write.keys().zip(0..2) {
                let same = earlier.keys().position(|other| other.uncast().class() == key.uncast().class());
                if let Some(other_at) = same {
                    self.link(0, earlier.value());
                    self.node(Label::number(label::SAME_KEY, mix(label.hash(), at << 8 | other_at as u64) & 0x3ff));
                }
            }
        }
        self.writes.extend(Some(write).filter(|write| write.keys().len() > 0));
    }

    pub fn call(&mut self, call: Call<'a>) -> Choices {
        let gas = Some(call.gas()).filter(|gas| gas.is_constant());
        let ether = Some(call.ether()).filter(|_| call.sends_ether());
        for (role, operand) in [(8, gas), (9, Some(call.target())), (10, ether)] {
            operand.inspect(|&operand| self.link(role, operand));
        }
        self.link_all(call.arguments());
        self.link_control();
        let precompile = call.target().small().filter(|_| call.is_precompile());
        // Before 0.5, a view function was called like any other.
        let kind = if call.is_static() { op::CALL } else { call.value().op() };
        self.node(Label { kind, with: call.selector().map(u64::from).or(precompile) })
    }
}
