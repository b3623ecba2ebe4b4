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
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)) {
            if !line.starts_with('#') {
                self.add_row(line).with_context(|| format!("line {number}"))?;
            }
        }
        Ok(())
    }

    fn add_row(&mut self, line: &str) -> Result<()> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).trim(csv::Trim::All).from_reader(line.as_bytes());
        let row = reader.records().next().transpose()?.unwrap_or_default();
        let [address, tag, role] = [0, 1, 2].map(|column| row.get(column).unwrap_or_default());
        if row.iter().all(str::is_empty) || address.eq_ignore_ascii_case("address") {
            return Ok(());
        }
        let address: Address =
            address.to_lowercase().parse().ok().context("it does not start with an address and a comma")?;
        ensure!(
            row.iter().skip(3).all(str::is_empty),
            "it has more than three columns; quote a tag that holds a comma"
        );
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
