//! What the user knows of addresses.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use alloy_primitives::Address;
use anyhow::{Context, Result, bail, ensure};

use crate::mixers;

/// They hold on every chain, as an account's key does.
#[derive(Default)]
pub struct Labels {
    tags: HashMap<Address, BTreeSet<String>>,
    trusted: BTreeSet<Address>,
    mixers: BTreeMap<Address, String>,
}

impl Labels {
    /// Reads CSV rows of an address, a tag, and optionally `trusted` or `mixer`.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        // No address holds a separator, so the first one in the first row is the file's.
        let first_row = text.lines().find(|line| !line.starts_with('#') && !line.trim().is_empty()).unwrap_or_default();
        let separator = first_row.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(separator).comment(Some(b'#')).trim(csv::Trim::All);
        for row in reader.from_reader(text.as_bytes()).records() {
            let row = row?;
            self.add_row(&row).with_context(|| format!("line {}", row.position().map_or(1, csv::Position::line)))?;
        }
        Ok(())
    }

    fn add_row(&mut self, row: &csv::StringRecord) -> Result<()> {
        let [address, tag, role] = [0, 1, 2].map(|column| row.get(column).unwrap_or_default());
        if row.iter().all(str::is_empty) || address.eq_ignore_ascii_case("address") {
            return Ok(());
        }
        let address: Address = address.to_lowercase().parse().ok().context("it does not start with an address")?;
        // A role alone will do for a tag too.
        let is_role = |text: &str| ["trusted", "mixer"].contains(&text.to_lowercase().as_str());
        let (tag, role) =
            (if tag.is_empty() { role } else { tag }, if role.is_empty() && is_role(tag) { tag } else { role });
        ensure!(!tag.is_empty(), "it has no tag");
        match role.to_lowercase().as_str() {
            "" => {}
            "trusted" => drop(self.trusted.insert(address)),
            "mixer" => drop(self.mixers.insert(address, tag.to_owned())),
            _ => bail!("its third column is `{role}`, and not `trusted`, `mixer` or empty"),
        }
        self.tags.entry(address).or_default().insert(tag.to_owned());
        Ok(())
    }

    /// The user's tags, and a known mixer's name.
    pub fn tags(&self, chain: u64, address: Address) -> Vec<String> {
        let mixer = mixers::on(chain).filter(|&(own, _)| own == address).map(|(_, name)| name.to_owned());
        self.tags.get(&address).into_iter().flatten().cloned().chain(mixer).collect()
    }

    pub fn is_trusted(&self, address: Address) -> bool {
        self.trusted.contains(&address)
    }

    /// The known mixers and the user's, with their names.
    pub(crate) fn mixers(&self, chain: u64) -> BTreeMap<Address, String> {
        mixers::on(chain).map(|(address, name)| (address, name.to_owned())).chain(self.mixers.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Address, Labels};

    #[test]
    fn a_spreadsheets_forms_read_the_same() {
        let address = Address::repeat_byte(0xab);
        let plain = format!("address,tag,role\n# ours\n\n{address},Deployer,trusted\n");
        let forms =
            [("\n", "\r"), ("\n", "\r\n"), (",", ";"), (",", "\t"), (",", " , "), ("trusted", "TRUSTED,a note")];
        for (from, to) in forms {
            let mut labels = Labels::default();
            labels.add(&plain.replace(from, to)).unwrap();
            assert!(labels.is_trusted(address) && labels.tags(1, address) == ["Deployer"], "{to:?}");
        }
    }
}
