//! Contracts that a change keeps, but takes out of the check.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use evmgate_project::{Discovery, is_source_file};

use super::examination::Examination;
use super::outline::Outline;
use super::{Notice, Scope};
use crate::git::{Entry, Snapshot};

pub const OUT_OF_SCOPE: &str = "out-of-scope";

fn checked(discovery: &Discovery) -> BTreeSet<(&Path, &str)> {
    discovery.contracts.iter().map(|it| (&*discovery.files[it.file].path, &*it.name)).collect()
}

/// Their earlier files and names. Each gets a notice at the place where it is now.
pub fn find(
    earlier: &Discovery,
    before: &Snapshot,
    now: &Snapshot,
    today: &Examination,
    scope: &Scope,
    notices: &mut Vec<Notice>,
) -> BTreeSet<(PathBuf, String)> {
    let (then, still) = (checked(earlier), checked(&today.discovery));
    let has_moved = |name: &str| still.iter().any(|it| it.1 == name && !then.contains(it));
    let is_asked = |path: &Path| scope.args.paths.is_empty() || scope.is_named(path);
    let missing: Vec<_> = then.difference(&still).filter(|(path, name)| is_asked(path) && !has_moved(name)).collect();
    let mut departed = BTreeSet::new();
    if missing.is_empty() || !today.is_complete() {
        return departed;
    }
    // A blob that is the same as before declares nothing new.
    let is_candidate = |(path, entry): &(&PathBuf, &Entry)| {
        is_source_file(path) && (before.entries.get(*path) != Some(*entry) || missing.iter().any(|it| it.0 == *path))
    };
    for (path, _) in now.entries.iter().filter(is_candidate) {
        let text = now.text(path);
        for &&(old, name) in missing.iter().filter(|(_, name)| text.contains(name) && !still.contains(&(path, name))) {
            let outline = Outline::of(&text);
            let header = outline.of_function(name, "").next().filter(|header| !header.code.starts_with("interface"));
            // A namesake that was there all along is not where it went.
            let is_namesake = old != path && Outline::of(&before.text(path)).declares(name, "");
            if let Some(header) = header.filter(|_| !is_namesake) {
                let message = format!(
                    "`{name}` was checked in {} and no longer is: this change moves it out of scope",
                    scope.paths.for_report(old)
                );
                let line = text[..header.span.start].matches('\n').count() + 1;
                notices.push(Notice { path: path.clone(), line, kind: OUT_OF_SCOPE, message });
                departed.insert((old.to_owned(), name.to_owned()));
            }
        }
    }
    departed
}
