//! Byte ranges with what is known of their contents: all of memory, or a call's input or output.

use std::ops::Range;

use evmgate_plugin_api::{Id, NONE, U256, op};
use smallvec::SmallVec;

use super::builder::Builder;
use crate::words::{ZERO, is_constant};

/// The end of a range whose length is not known.
pub const OPEN_END: i32 = i32::MAX;

pub type Parts = SmallVec<[Id; 8]>;

/// Bytes at known offsets from a base. Different bases do not alias; `NONE` is address zero.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    pub base: Id,
    pub start: i32,
    pub end: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// The bytes of the value from this one on, most significant first.
    Word(i32),
    /// What the call returned, from this offset on.
    Output(i32),
    /// Something made from the value.
    Loose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub extent: Extent,
    pub value: Id,
    pub content: Content,
}

/// Sorted and disjoint. Nothing is known of bytes in no cell.
#[derive(Clone, Default, PartialEq)]
pub struct Cells(pub Vec<Cell>);

impl Extent {
    /// `size` bytes, or all that follow.
    pub fn new(base: Id, start: i64, size: Option<i64>) -> Self {
        let clamp = |offset: i64| offset.clamp(-i64::from(OPEN_END / 2), i64::from(OPEN_END / 2)) as i32;
        Self { base, start: clamp(start), end: size.map_or(OPEN_END, |size| clamp(start + size)) }
    }

    pub fn word(base: Id, start: i64) -> Self {
        Self::new(base, start, Some(32))
    }

    pub fn len(self) -> i32 {
        self.end.saturating_sub(self.start)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.base == other.base && self.start < other.end && other.start < self.end
    }

    pub fn covers(self, other: Self) -> bool {
        self.base == other.base && self.start <= other.start && other.end <= self.end
    }
}

impl Cell {
    pub fn word(extent: Extent, value: Id) -> Self {
        Self { extent, value, content: Content::Word(0) }
    }

    pub fn loose(extent: Extent, value: Id) -> Self {
        Self { extent, value, content: Content::Loose }
    }

    pub fn is_word(&self) -> bool {
        self.content == Content::Word(0) && self.extent.len() == 32
    }

    fn clipped(self, start: i32, end: i32) -> Self {
        let extent = Extent { start: self.extent.start.max(start), end: self.extent.end.min(end), ..self.extent };
        let skipped = extent.start.saturating_sub(self.extent.start);
        let content = match self.content {
            Content::Word(skip) => Content::Word(skip + skipped),
            Content::Output(skip) => Content::Output(skip.saturating_add(skipped)),
            Content::Loose => Content::Loose,
        };
        Self { extent, content, ..self }
    }

    /// Of a word's bytes, those that the cell holds, as a number.
    pub fn bytes_of(&self, word: U256) -> Option<U256> {
        let Content::Word(skip) = self.content else { return None };
        Some((word << (8 * skip as usize)) >> (256 - 8 * self.extent.len() as usize))
    }

    pub fn constant(&self, builder: &Builder) -> Option<U256> {
        self.bytes_of(builder.words.get(self.value)?)
    }

    /// A value that stands for the contents.
    pub fn part(&self, builder: &mut Builder) -> Id {
        match self.content {
            Content::Output(skip) => builder.emit_repeatable(
                op::RESULT,
                Some(self.value),
                if self.extent.len() <= 32 { skip as u32 } else { NONE },
            ),
            _ => self.value,
        }
    }
}

impl Cells {
    #[inline]
    fn overlapping(&self, extent: Extent) -> Range<usize> {
        // One integer compares without branching, which a tuple does not.
        let key = |base: Id, offset: i32| u64::from(base) << 32 | u64::from(offset as u32 ^ 1 << 31);
        let first =
            self.0.partition_point(|cell| key(cell.extent.base, cell.extent.end) <= key(extent.base, extent.start));
        first
            ..first + self.0[first..].iter().take_while(|cell| extent.len() > 0 && cell.extent.overlaps(extent)).count()
    }

    /// The cells that overlap the extent, cut to it.
    #[inline]
    pub fn within(&self, extent: Extent) -> impl Iterator<Item = Cell> + Clone {
        self.0[self.overlapping(extent)].iter().map(move |cell| cell.clipped(extent.start, extent.end))
    }

    /// The one cell that fills the extent.
    pub fn filling(&self, extent: Extent) -> Option<Cell> {
        self.within(extent).next().filter(|cell| cell.extent == extent)
    }

    /// Replaces the extent's contents with cells that lie inside it.
    pub fn replace(&mut self, extent: Extent, new: &[Cell]) {
        if extent.len() <= 0 {
            return;
        }
        let range = self.overlapping(extent);
        let old = &self.0[range.clone()];
        if let ([old], [new]) = (old, new)
            && old.extent == extent
        {
            self.0[range.start] = *new;
            return;
        }
        let before =
            old.first().filter(|cell| cell.extent.start < extent.start).map(|it| it.clipped(i32::MIN, extent.start));
        let after = old.last().filter(|cell| cell.extent.end > extent.end).map(|it| it.clipped(extent.end, OPEN_END));
        self.0.splice(range, before.into_iter().chain(new.iter().copied()).chain(after));
    }

    /// Some of the extent's bytes now come from `added`.
    pub fn smear(&mut self, extent: Extent, added: &[Id], builder: &mut Builder) {
        let mut parts = Parts::new();
        self.collect(extent, &mut parts, builder);
        parts.retain(|part| !added.contains(part));
        parts.extend_from_slice(added);
        self.replace(extent, &[Cell::loose(extent, builder.blend(&parts))]);
    }

    /// Adds what the extent may hold to `parts`.
    pub fn collect(&self, extent: Extent, parts: &mut Parts, builder: &mut Builder) {
        for cell in self.within(extent) {
            let part = cell.part(builder);
            if !parts.iter().rev().take(8).any(|&other| other == part) {
                parts.push(part);
            }
        }
    }

    /// The 32 bytes of the extent, if they are known exactly.
    pub fn exact(&self, extent: Extent, builder: &mut Builder) -> Option<Id> {
        let (mut high, mut position) = (U256::ZERO, extent.start);
        for cell in self.within(extent) {
            if cell.extent.start != position {
                return None;
            }
            position = cell.extent.end;
            let bits = 8 * cell.extent.len() as usize;
            match (cell.content, cell.constant(builder)) {
                (Content::Word(0) | Content::Output(_), _) if cell.extent == extent => return Some(cell.part(builder)),
                (_, Some(bytes)) => high = high << bits | bytes,
                (Content::Word(skip), _)
                    if high.is_zero() && position == extent.end && skip + cell.extent.len() == 32 =>
                {
                    let (base, _) = builder.linear(cell.value);
                    // Assembly may borrow the free memory pointer's upper bytes and zero them again.
                    let is_pointer = !is_constant(base) && builder.shapes[base as usize].is_allocation;
                    return Some(if is_pointer {
                        cell.value
                    } else {
                        builder.and(cell.value, U256::MAX >> (256 - bits))
                    });
                }
                _ => return None,
            }
        }
        (position == extent.end).then(|| builder.words.intern(high))
    }

    /// The best description of the extent's bytes.
    pub fn describe(&self, extent: Extent, builder: &mut Builder) -> Id {
        let exact = if extent.len() == 32 { self.exact(extent, builder) } else { None };
        exact.unwrap_or_else(|| {
            let mut parts = Parts::new();
            self.collect(extent, &mut parts, builder);
            match parts[..] {
                [only] if is_constant(only) => builder.emit(op::BLEND, &parts, NONE),
                _ => builder.blend(&parts),
            }
        })
    }

    /// The extent's cells, moved so that it starts at `to`.
    pub fn moved(&self, extent: Extent, (base, to): (Id, i32)) -> Self {
        let shift =
            |offset: i32| Extent::new(base, i64::from(offset) - i64::from(extent.start) + i64::from(to), None).start;
        let moved = self.within(extent).map(|cell| {
            let end = if cell.extent.end == OPEN_END { OPEN_END } else { shift(cell.extent.end) };
            Cell { extent: Extent { base, start: shift(cell.extent.start), end }, ..cell }
        });
        Self(moved.filter(|cell| cell.extent.len() > 0).collect())
    }

    /// For data at address zero: its first four bytes.
    pub fn selector(&self, builder: &Builder) -> Option<u32> {
        let head = self.filling(Extent::new(NONE, 0, Some(4)))?;
        let masked = builder.op(head.value) == op::OR && head.content == Content::Word(0);
        let bytes = head
            .constant(builder)
            .or_else(|| head.bytes_of(builder.known_ones(head.value, 2)).filter(|bytes| masked && !bytes.is_zero()));
        bytes?.try_into().ok()
    }

    /// For data at address zero: its words from `start` on. One value stands for all from the first that is loose;
    /// the flag says whether there is such a value.
    pub fn words(&self, start: i64, size: Option<i64>, builder: &mut Builder) -> (Parts, bool) {
        let whole = Extent::new(NONE, start, size.map(|size| size - start));
        let (mut words, mut position) = (Parts::new(), whole.start);
        while position < whole.end {
            let (word, rest) = (
                Extent { start: position, end: whole.end.min(position + 32), ..whole },
                Extent { start: position, ..whole },
            );
            let mut cells = self.within(word).peekable();
            let is_tracked = cells.peek().is_some() && cells.all(|cell| cell.content != Content::Loose);
            if !is_tracked || words.len() >= 24 || size.is_none() && self.within(word).any(|cell| !cell.is_word()) {
                let rest = self.within(rest).next().map(|_| self.describe(rest, builder));
                words.extend(rest);
                return (words, rest.is_some());
            }
            words.push(if self.within(word).all(|cell| cell.value == ZERO) {
                ZERO
            } else {
                self.describe(word, builder)
            });
            position = word.end;
        }
        (words, false)
    }
}
