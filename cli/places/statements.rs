//! Finds a statement by its text, where the source map has lost it.

use super::FUNCTION_KEYWORDS;
use crate::finding::Place;

/// A stretch of text up to a `;`, `{` or `}`.
struct Piece<'a> {
    /// Its first line that is no comment, without the `;`.
    code: &'a str,
    start: usize,
    last: char,
}

impl Piece<'_> {
    fn place(&self, file: usize) -> Place {
        Place { file, start: self.start as u32, end: (self.start + self.code.len()) as u32, pc: None }
    }

    /// Its first word, and what follows that.
    fn words(&self) -> (&str, &str) {
        let words = self.code.trim_start_matches(['(', '+', '-']);
        words.split_at(words.find(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).unwrap_or(words.len()))
    }
}

/// The pieces from the one that holds `offset` to the end of its function.
fn pieces(text: &str, offset: usize) -> impl Iterator<Item = Piece<'_>> {
    let mut next = text[..offset].rfind([';', '{', '}']).map_or(0, |end| end + 1);
    let all = text[next..].split_inclusive([';', '{', '}']).map(move |piece| {
        let line = piece.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(['/', '*']));
        let code = line.unwrap_or_default().trim_end_matches(';');
        let start = next + piece.find(code).unwrap_or(0);
        next += piece.len();
        Piece { code, start, last: piece.chars().next_back().unwrap_or(';') }
    });
    all.take_while(move |piece| piece.start <= offset || !FUNCTION_KEYWORDS.contains(&piece.words().0))
}

/// The first statement from `anchor` on that assigns to something which it does not declare.
pub fn next_assignment(text: &str, anchor: Place) -> Option<Place> {
    let assigns = |piece: &Piece| {
        let (first, rest) = piece.words();
        // As in `layout().owner = next`.
        let is_through_helper = rest.strip_prefix("()").is_some_and(|member| member.starts_with(['.', '[']));
        let is_named =
            rest.trim_start().starts_with(|c: char| c.is_alphabetic() || "_$(".contains(c)) && !is_through_helper;
        let changes = ["=", "++", "--", ".push(", ".pop("].iter().any(|mark| piece.code.contains(mark));
        piece.last == ';' && (first == "delete" || changes && !is_named && !first.is_empty())
    };
    Some(pieces(text, anchor.start as usize).take(12).find(assigns)?.place(anchor.file))
}

/// In the function around `anchor`: the first statement of an `unchecked` block that has the operator and does not
/// end before `anchor`, or else the last that does.
pub fn next_unchecked(text: &str, anchor: Place, operator: &str) -> Option<Place> {
    let head = text.get(..anchor.start as usize + "function".len())?.rfind("function")?;
    let (mut depth, mut found) = (0usize, None);
    for piece in pieces(text, head) {
        if depth > 0 && piece.code.contains(operator) {
            let place = *found.insert(piece.place(anchor.file));
            if place.end >= anchor.start {
                break;
            }
        }
        depth = match piece.last {
            '{' if depth > 0 || piece.words().0 == "unchecked" => depth + 1,
            '}' => depth.saturating_sub(1),
            _ => depth,
        };
    }
    found
}

/// The name of the function around the place, and the rest of its header.
pub fn function_around(text: &str, place: Place) -> Option<(&str, &str)> {
    let before = &text[..place.start as usize];
    let is_head = |line: &&str| FUNCTION_KEYWORDS.iter().any(|keyword| line.trim_start().starts_with(keyword));
    let mut start = before.len();
    before.split_inclusive('\n').rev().inspect(|line| start -= line.len()).find(is_head)?;
    // A later function need not start its line.
    if evmgate_project::tokens(&before[start..]).skip(1).any(|token| FUNCTION_KEYWORDS.contains(&token.text)) {
        return None;
    }
    let (name, rest) = text[start..].trim_start().strip_prefix("function ")?.split_once('(')?;
    let header = &rest[..rest.find(['{', ';'])?];
    rest[header.len()..].starts_with('{').then(|| (name.trim(), header))
}

/// Whether the place is in the value of a constant, which the compiler copies to wherever it is used.
pub fn is_in_constant(text: &str, place: Place) -> bool {
    let line = text[..place.start as usize].rsplit([';', '{', '}']).next().unwrap_or_default();
    line.contains("constant") && line.contains('=') && evmgate_project::tokens(line).any(|it| it.text == "constant")
}
