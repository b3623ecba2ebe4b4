//! Solidity's tokens. Any text has some: what does not close runs to the end.

const OPERATORS: [&str; 25] = [
    ">>>=", "<<=", ">>=", ">>>", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "|=",
    "&=", "^=", "<<", ">>", "**", "=>", ":=",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, keyword or number.
    Word,
    String,
    Comment,
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub offset: usize,
    pub text: &'a str,
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
    let mut position = 0;
    std::iter::from_fn(move || {
        let offset = position + text.as_bytes()[position..].iter().position(u8::is_ascii_graphic)?;
        let rest = &text.as_bytes()[offset..];
        let (kind, length) = match rest {
            [b'/', b'/', ..] => (TokenKind::Comment, memchr::memchr2(b'\n', b'\r', rest)),
            [b'/', b'*', inside @ ..] => {
                let end = memchr::memchr_iter(b'/', inside).find(|&at| inside[..at].ends_with(b"*"));
                (TokenKind::Comment, end.map(|end| end + 3))
            }
            [quote @ (b'"' | b'\''), inside @ ..] => {
                let mut escaped = false;
                let closes = |byte: &u8| {
                    let closes = byte == quote && !escaped;
                    escaped = *byte == b'\\' && !escaped;
                    closes
                };
                (TokenKind::String, inside.iter().position(closes).map(|end| end + 2))
            }
            [first, ..] if is_word(first) => (TokenKind::Word, rest.iter().position(|byte| !is_word(byte))),
            [_, b'=' | b'<' | b'>' | b'&' | b'|' | b'+' | b'-' | b'*', ..] => {
                let operator = OPERATORS.iter().find(|operator| rest.starts_with(operator.as_bytes()));
                (TokenKind::Punctuation, Some(operator.map_or(1, |operator| operator.len())))
            }
            _ => (TokenKind::Punctuation, Some(1)),
        };
        position = offset + length.unwrap_or(rest.len());
        Some(Token { kind, offset, text: &text[offset..position] })
    })
}
