//! An alert as the webhook gets it: with a message that Slack and Discord can show.

use anyhow::Result;
use serde_json::{Value, json};

use super::alert::Alert;
use crate::output;

/// In bytes, once escaped. Discord refuses more than 2,000 characters, and the link and the fences need room.
const LONGEST_TEXT: usize = 1600;
const LONGEST_LINE: usize = 300;
const LONGEST_LINK: usize = 300;

/// The alert's own keys, with `text` for Slack and `content` for Discord. Each ignores the keys that it does not know.
pub fn post(alert: &[u8]) -> Result<String> {
    let mut post: Value = serde_json::from_slice(alert)?;
    let mut alert: Alert = serde_json::from_slice(alert)?;
    let is_plain = |url: &String| !url.contains(|c: char| !c.is_ascii_graphic() || "<>|`@&".contains(c));
    let link = alert.subject.explorer.take().filter(|url| url.len() <= LONGEST_LINK && is_plain(url));
    // Both services read `<URL>` as a link.
    let link = link.map_or_else(String::new, |url| format!("\n<{url}>"));
    let text = alert.text();
    post["text"] =
        (fenced(&text, |line| line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")) + &link).into();
    post["content"] = (fenced(&text, str::to_owned) + &link).into();
    post["allowed_mentions"] = json!({ "parse": [] });
    output::json(&post, false)
}

/// As many lines as fit, in a code block that nothing in them can end. No markup counts in there.
fn fenced(text: &str, escape: impl Fn(&str) -> String) -> String {
    let mut block = String::new();
    for line in text.trim_end().lines() {
        let cut = line.floor_char_boundary(LONGEST_LINE);
        // A zero-width space breaks `@everyone` and `<@123>` for the services that copy these formats.
        let shown = escape(&line[..cut].replace('`', "'").replace('@', "@\u{200b}"));
        if block.len() + shown.len() > LONGEST_TEXT {
            block += "…\n";
            break;
        }
        block += &(shown + if cut < line.len() { "…\n" } else { "\n" });
    }
    format!("```\n{block}```")
}
