//! Keeping keys and passwords on the command line out of messages.
//!
//! A URL whose flag was forgotten would be taken for a path or a name, and be repeated in errors, in reports and as a
//! folder's name. So it is refused here, before any command sees it.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, Command, CommandFactory, FromArgMatches};

use crate::args::Cli;

const MASK: &str = "***";
/// Providers' keys are at least this long.
const SHORTEST_KEY: usize = 20;

/// Exits, as clap does, if the command line is wrong.
pub fn parse_arguments() -> Cli {
    let mut command = Cli::command();
    let matches = command.try_get_matches_from_mut(std::env::args_os()).unwrap_or_else(|error| {
        // clap quotes what it refuses, so it is asked to refuse the masked arguments instead.
        let mask = |argument: OsString| OsString::from(masked(&argument.to_string_lossy()));
        let arguments = std::env::args_os().take(1).chain(std::env::args_os().skip(1).map(mask));
        let masked = Cli::command().try_get_matches_from(arguments).err();
        let mut error = masked.unwrap_or_else(|| clap::Error::new(error.kind()));
        if error.get(ContextKind::InvalidArg).is_some_and(|refused| refused.to_string().ends_with(MASK)) {
            let tip = "a node's URL goes after `--rpc-url`, in the commands that read a chain";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    });
    if let Some(error) = misplaced(&mut command, &matches) {
        error.exit();
    }
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn misplaced(command: &mut Command, matches: &ArgMatches) -> Option<clap::Error> {
    if let Some((name, matches)) = matches.subcommand() {
        return misplaced(command.find_subcommand_mut(name)?, matches);
    }
    let (name, value) = command.get_arguments().find_map(|argument| {
        let kind = argument.get_value_names().and_then(<[_]>::first).map_or("", |name| name.as_str());
        let is_wrong = |value: &str| {
            let is_secret = is_url(value) || has_password(value) || argument.is_positional() && lacks_scheme(value);
            is_secret && !Path::new(value).exists()
        };
        let values = matches.try_get_raw(argument.get_id().as_str()).ok()??;
        let mut values = values.map(|it| it.to_string_lossy()).filter(|_| !kind.ends_with("URL") && kind != "TEXT");
        let name = argument.get_long().map_or_else(|| kind.to_owned(), |long| format!("--{long}"));
        Some((name, masked(&values.find(|value| is_wrong(value))?)))
    })?;
    let takes_url = |it: &&clap::Arg| it.get_value_names().is_some_and(|names| names[0].ends_with("URL"));
    let flags = command.get_arguments().filter(takes_url).filter_map(clap::Arg::get_long);
    let flags: Vec<_> = flags.map(|long| format!("--{long}")).collect();
    let mut help = if flags.is_empty() { String::new() } else { format!("; these take one: {}", flags.join(", ")) };
    if value == MASK {
        help += "; if it is a path, start it with `./`";
    }
    let message = format!("`{value}` looks like a URL or connection string, which {name} cannot be{help}");
    Some(command.error(ErrorKind::InvalidValue, message))
}

/// As in `https://node.example/KEY`, also after `bsc=` or a quote, or with one slash.
fn is_url(text: &str) -> bool {
    // A letter alone is a Windows drive, and a space or brace before the colon makes it Solidity.
    text.trim().split_once(":/").is_some_and(|(before, after)| {
        let is_scheme = before.len() > 1 && !before.contains(|c: char| c.is_whitespace() || "{/\\".contains(c));
        is_scheme && (after.starts_with('/') || !before.contains('='))
    })
}

/// As in `host=db password=secret`.
fn has_password(text: &str) -> bool {
    !text.contains('{') && evmgate_index::names_password(text)
}

/// As in `node.example/v3/KEY` or `user:secret@db/name`, where no such folder exists.
fn lacks_scheme(text: &str) -> bool {
    let (host, rest) = text.split_at(text.find(['/', '?']).unwrap_or(text.len()));
    let is_port = |digits: &str| digits.len() <= 5 && digits.parse::<u16>().is_ok();
    let is_domain = |(name, ending): (&str, &str)| !name.is_empty() && ending.len() > 1 && ending != "sol";
    let is_host = host.rsplit_once(':').is_some_and(|it| is_port(it.1)) || host.rsplit_once('.').is_some_and(is_domain);
    let has_login = host.split_once('@').is_some_and(|(login, _)| login.contains(':'));
    let may_be_key = rest.contains('?') || rest.len() > 1 && Path::new(rest).extension().is_none();
    (has_login || is_host && may_be_key) && !text.contains(['{', ' ']) && !Path::new(host).exists()
}

/// A word of letters and digits as long as a key, which no address or hash is mistaken for.
fn is_key(text: &str) -> bool {
    let is_word = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_word && text.len() >= SHORTEST_KEY && text.contains(|c: char| c.is_ascii_digit()) && !text.starts_with("0x")
}

/// An argument without what may be secret in it.
pub fn masked(text: &str) -> String {
    if let Some((flag, value)) =
        text.split_once('=').filter(|it| it.0.starts_with('-') && !it.0.contains([':', '/', ' ']))
    {
        return format!("{flag}={}", masked(value));
    }
    match text.split_once(":/") {
        Some((scheme, _)) if is_url(text) && scheme.chars().all(|c| c.is_ascii_alphabetic()) => {
            format!("{scheme}://{MASK}")
        }
        _ if text.contains("://") || is_url(text) || has_password(text) || lacks_scheme(text) || is_key(text) => {
            MASK.to_owned()
        }
        _ => text.to_owned(),
    }
}
