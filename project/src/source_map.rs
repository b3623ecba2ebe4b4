//! solc's compressed source maps.

/// The source of one instruction, in bytes. `file` is a source id, or -1 for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceRange {
    pub start: u32,
    pub len: u32,
    pub file: i32,
}

/// One range for each instruction. A field that is empty, missing or unreadable repeats the one before.
pub fn parse_source_map(map: &str) -> impl Iterator<Item = SourceRange> {
    let first = SourceRange { start: 0, len: 0, file: -1 };
    map.split(';').filter(|_| !map.is_empty()).scan(first, |range, item| {
        if !item.is_empty() {
            let mut fields = item.split(':').map(|field| field.parse::<i32>().ok());
            let mut next = || fields.next().flatten();
            range.start = next().map_or(range.start, |start| start.max(0) as u32);
            range.len = next().map_or(range.len, |len| len.max(0) as u32);
            range.file = next().unwrap_or(range.file);
        }
        Some(*range)
    })
}

/// The source ids that a map uses, sorted.
pub(crate) fn used_sources(map: &str) -> Vec<i32> {
    // The id lies after an item's second colon.
    let (mut ids, mut colons) = (Vec::new(), 0);
    for (at, byte) in map.bytes().enumerate() {
        colons = if byte == b';' { 0 } else { colons + usize::from(byte == b':') };
        if colons == 2 && byte == b':' {
            let length = map.as_bytes()[at + 1..].iter().take_while(|byte| !matches!(byte, b':' | b';')).count();
            ids.extend(map[at + 1..][..length].parse::<i32>().ok().filter(|id| ids.last() != Some(id)));
        }
    }
    ids.sort_unstable();
    ids.dedup();
    ids
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn missing_fields_repeat() {
        let ranges: Vec<_> =
            parse_source_map("1:2:1;:9;2:1:2:i:0;;-1:-1:-1").map(|it| (it.start, it.len, it.file)).collect();
        assert_eq!(ranges, [(1, 2, 1), (1, 9, 1), (2, 1, 2), (2, 1, 2), (0, 0, -1)]);
        assert_eq!(parse_source_map("").count(), 0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_map_has_a_range_for_each_item_and_names_only_its_used_sources(map in "[-0-9:;io]{1,200}") {
            prop_assert_eq!(parse_source_map(&map).count(), map.matches(';').count() + 1);
            let used = used_sources(&map);
            prop_assert!(parse_source_map(&map).all(|range| range.file == -1 || used.contains(&range.file)));
        }
    }
}
