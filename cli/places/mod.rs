//! From lifted values to places in the source.

mod statements;

use std::sync::OnceLock;

use evmgate_plugin_api::{Block, Function, NONE, Value, abi, op};
use evmgate_project::{Code, Contract, SourceFile, SourceRange, parse_source_map};

use crate::finding::Place;

/// The compiler maps its own code to the whole declaration that it works for.
const CONTRACT_KEYWORDS: [&str; 3] = ["contract", "abstract", "library"];
const FUNCTION_KEYWORDS: [&str; 5] = ["function", "modifier", "constructor", "receive", "fallback"];

const RECENT_PLACES: usize = 3;

/// Each instruction's offset and source range.
type Map = Vec<(u32, SourceRange)>;

pub struct Locator<'a> {
    contract: &'a Contract,
    files: &'a [SourceFile],
    /// The creation code's map, the runtime code's, then the libraries'.
    maps: Vec<OnceLock<Map>>,
}

impl<'a> Locator<'a> {
    pub fn new(contract: &'a Contract, files: &'a [SourceFile]) -> Self {
        Self { contract, files, maps: vec![OnceLock::new(); contract.libraries.len() + 2] }
    }

    /// The contract's name in its source, or the start of its file.
    pub fn whole_contract(&self) -> Place {
        Place { file: self.contract.file, start: self.contract.name_range.0, end: self.contract.name_range.1, pc: None }
    }

    /// The innermost place in the project's own code that leads to the value, and the calls that lead there.
    pub fn site(&self, value: Value) -> (Place, Vec<Place>) {
        let mut chain: Vec<Place> =
            self.frames(value).filter_map(|(block, pc)| self.statement(value, block, pc, true)).collect();
        chain.dedup();
        chain.reverse();
        let first_assignment = |header: Place| {
            let is_write = matches!(value.op(), op::SSTORE | op::TSTORE);
            is_write
                .then(|| statements::next_assignment(&self.files[header.file].text, header))
                .flatten()
                .unwrap_or(header)
        };
        let site = chain.pop().or_else(|| self.headers(value).next().map(first_assignment));
        let site = self.unchecked_statement(value, site).or(site);
        let has_source = !self.files[self.contract.file].text.is_empty();
        let head =
            || if has_source { first_assignment(self.function(value.function())) } else { self.without_source(value) };
        (site.unwrap_or_else(head), chain)
    }

    /// The head of a public function, or the contract's name if the project's own code does not declare it.
    pub fn function(&self, function: &Function) -> Place {
        let name = function.name.read();
        let name = name.split('(').next().unwrap_or_default();
        let declares = |place: &Place| {
            let header = &self.files[place.file].text[place.start as usize..place.end as usize];
            let declared = header.split('(').next().unwrap_or_default().trim_start_matches("function").trim();
            // Before 0.6 the fallback has no name.
            declared == name || declared.is_empty() && function.kind != abi::FUNCTION_SELECTED
        };
        let ends = function.all_blocks().filter(|block| !block.reverts() && block.successors().len() == 0);
        let last = ends.filter_map(|block| block.values().next_back()).next();
        let mapped = last.and_then(|last| self.headers(last).find(declares));
        // Under via-IR a short function may leave no trace in the source map.
        let written = || {
            let (file, start) = (self.contract.file, self.contract.name_range.1);
            let text = self.files[file].text.get(start as usize..)?;
            let keyword = if function.kind == abi::FUNCTION_SELECTED { "function" } else { name };
            let starts = text.match_indices(keyword).map(|(at, _)| start + at as u32);
            starts.filter_map(|start| self.header_at(file, start)).find(declares)
        };
        let bare = || last.map_or_else(|| self.whole_contract(), |last| self.without_source(last));
        mapped.or_else(written).unwrap_or_else(bare)
    }

    /// As `site`, but code that is wholly a dependency's is shown where it is.
    pub fn evidence(&self, value: Value) -> Place {
        let innermost =
            |owned: bool| self.frames(value).find_map(|(block, pc)| self.statement(value, block, pc, owned));
        innermost(true).or_else(|| innermost(false)).unwrap_or_else(|| self.site(value).0)
    }

    /// Under via-IR unchecked arithmetic is a helper of the compiler's, with no source. This finds the first statement
    /// in an `unchecked` block, from the nearest known place on, that has the operator.
    fn unchecked_statement(&self, value: Value, nearest: Option<Place>) -> Option<Place> {
        let operators = match value.op() {
            op::ADD if value.operand(1).constant().is_some_and(|word| word.bit(255)) => "-",
            op::ADD => "+",
            op::SUB => "-",
            op::MUL | op::EXP | op::SHL => "*",
            _ => return None,
        };
        let own = self.history(value, value.block(), value.pc()).next().flatten();
        if own.is_some_and(|own| Some(own) == nearest && !self.starts_with(own, &FUNCTION_KEYWORDS)) {
            return None;
        }
        let anchor = nearest.unwrap_or_else(|| self.function(value.function()));
        statements::next_unchecked(&self.files[anchor.file].text, anchor, operators)
    }

    fn without_source(&self, value: Value) -> Place {
        let has_source = !self.files[self.contract.file].text.is_empty();
        Place { pc: (!has_source).then(|| value.pc()), ..self.whole_contract() }
    }

    /// The value's own instruction, then each call that it is inside of.
    fn frames<'f>(&self, value: Value<'f>) -> impl Iterator<Item = (Block<'f>, u32)> {
        let function = value.function();
        std::iter::successors(Some((value.block(), value.pc())), move |(block, _)| {
            let call = function.frames.at(block.record().frame).call_block;
            (call != NONE).then(|| (function.block(call), function.block(call).record().last_pc))
        })
    }

    /// The source, if any, of the instruction at `pc` and of those that ran before it in the same frame, latest first.
    fn history<'f>(&'f self, value: Value<'f>, block: Block<'f>, pc: u32) -> impl Iterator<Item = Option<Place>> + 'f {
        let (function, frame) = (value.function(), block.record().frame);
        let unit = function.frames.at(frame).code as usize;
        let is_creation = unit == 0 && function.kind == abi::FUNCTION_CONSTRUCTOR;
        let code: Option<&Code> = match unit {
            0 if is_creation => self.contract.creation.as_ref(),
            0 => Some(&self.contract.runtime),
            _ => self.contract.libraries[unit - 1].as_ref(),
        };
        let map = self.maps[if is_creation { 0 } else { unit + 1 }].get_or_init(|| {
            let mapped =
                code.map(|code| evmgate_evm::instruction_offsets(&code.bytes).zip(parse_source_map(&code.source_map)));
            mapped.into_iter().flatten().collect()
        });
        let earlier = block
            .dominators()
            .take_while(move |up| up.record().frame >= frame)
            .filter(move |up| up.record().frame == frame);
        let spans =
            std::iter::once((block.record().pc, pc)).chain(earlier.map(|up| (up.record().pc, up.record().last_pc)));
        let ranges = spans.flat_map(|(first, last)| {
            let upto = &map[..map.partition_point(|(pc, _)| *pc <= last)];
            upto.iter().rev().take_while(move |(pc, _)| *pc >= first)
        });
        ranges.map(move |(_, range)| {
            let file = code?.sources.iter().find(|(id, _)| *id == range.file)?.1;
            let place = Place { file, start: range.start, end: range.start.checked_add(range.len)?, pc: None };
            self.files[file].text.get(place.start as usize..place.end as usize).map(|_| place)
        })
    }

    fn starts_with(&self, place: Place, keywords: &[&str]) -> bool {
        let text = &self.files[place.file].text[place.start as usize..place.end as usize];
        let word = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
        keywords.contains(&word) && text.ends_with('}')
    }

    fn statement(&self, value: Value, block: Block, pc: u32, owned: bool) -> Option<Place> {
        let is_declaration =
            |place: Place| self.starts_with(place, &CONTRACT_KEYWORDS) || self.starts_with(place, &FUNCTION_KEYWORDS);
        // The optimizer shares equal code between functions, and keeps the source of only one. It also inlines
        // helpers, whose source then stands for the write that follows.
        let (entry, is_linked) =
            (value.function().name.read(), value.function().frames.at(block.record().frame).code != 0);
        let is_foreign = |place: Place| {
            let Some((name, header)) = statements::function_around(&self.files[place.file].text, place) else {
                return false;
            };
            let says = |keyword: &str| header.split_whitespace().any(|word| word == keyword);
            says("external") && !is_linked && entry.split_once('(').is_some_and(|(own, _)| own != name)
                || matches!(value.op(), op::SSTORE | op::TSTORE) && (says("pure") || says("view"))
        };
        let is_wanted = |place: &Place| {
            (!owned || self.files[place.file].is_owned)
                && !is_declaration(*place)
                && !is_foreign(*place)
                && !statements::is_in_constant(&self.files[place.file].text, *place)
        };
        let mut history = self.history(value, block, pc);
        if let Some(own) = history.next()?.filter(is_wanted) {
            return Some(own);
        }
        // The optimizer gives equal expressions one position, so of the last few the furthest on is the likeliest.
        let mut recent: Vec<Place> = Vec::new();
        for place in history.flatten().filter(is_wanted) {
            recent.extend((!recent.contains(&place)).then_some(place));
            if recent.len() == RECENT_PLACES {
                break;
            }
        }
        let (nearest, text) = (*recent.first()?, &self.files[recent[0].file].text);
        let is_further_on = |place: &Place| {
            place.file == nearest.file
                && text.get(nearest.start as usize..place.start as usize).is_some_and(|gap| !gap.contains("function"))
        };
        let anchor = recent.into_iter().filter(is_further_on).max_by_key(|place| place.start)?;
        let is_write = block == value.block() && matches!(value.op(), op::SSTORE | op::TSTORE);
        Some(is_write.then(|| statements::next_assignment(text, anchor)).flatten().unwrap_or(anchor))
    }

    /// The first lines of the project's own functions that have run up to the value, latest first.
    fn headers<'f>(&'f self, value: Value<'f>) -> impl Iterator<Item = Place> {
        let places = self.frames(value).flat_map(move |(block, pc)| self.history(value, block, pc)).flatten();
        places
            .filter(|&place| self.files[place.file].is_owned && self.starts_with(place, &FUNCTION_KEYWORDS))
            .filter_map(|place| self.header_at(place.file, place.start))
    }

    fn header_at(&self, file: usize, start: u32) -> Option<Place> {
        let header = self.files[file].text[start as usize..].split(['{', '\n']).next()?.trim_end();
        Some(Place { file, start, end: start + header.len() as u32, pc: None })
    }
}

/// Line and column, from 1, in characters. The end column is that of the first character after the place.
#[derive(Clone, Copy)]
pub struct Region {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl Region {
    pub fn of(place: Place, files: &[SourceFile]) -> Self {
        let position = |offset: u32| {
            let before = files[place.file].text.get(..offset as usize).unwrap_or_default();
            let line = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
            (before.matches('\n').count() + 1, line.chars().count() + 1)
        };
        let ((line, column), (end_line, end_column)) = (position(place.start), position(place.end));
        Self { line, column, end_line, end_column: end_column + usize::from(place.start == place.end) }
    }
}
