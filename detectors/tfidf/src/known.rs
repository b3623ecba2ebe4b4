//! Lists of code that is known to be harmless.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::str::FromStr;

use alloy_primitives::{FixedBytes, keccak256};
use evmgate_plugin_api::op;

use crate::code::{PUSH20, PUSH32, instructions};

const HEADER: &str = "# evmgate known code, version ";
const VERSION: &str = "1";

/// Equal for one build and all its deployments: it leaves out metadata, immutables and library addresses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(FixedBytes<16>);

impl Fingerprint {
    pub fn of(code: &[u8]) -> Self {
        let may_link = instructions(code).any(|it| it.is(op::DELEGATECALL));
        let mut kept = Vec::with_capacity(code.len());
        for (index, instruction) in instructions(code).enumerate() {
            kept.push(instruction.opcode);
            // A deployed library starts by pushing its own address.
            if !(instruction.opcode == PUSH32 || instruction.opcode == PUSH20 && (may_link || index == 0)) {
                kept.extend(instruction.operand);
            }
        }
        Self(FixedBytes::from_slice(&keccak256(kept)[..16]))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:x}", self.0)
    }
}

impl FromStr for Fingerprint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.to_lowercase()
            .parse()
            .map(Self)
            .map_err(|_| "it does not start with a fingerprint of 32 hex digits".to_owned())
    }
}

/// Fingerprints, each with a name for its readers.
#[derive(Clone, Default)]
pub struct KnownCode(pub BTreeMap<Fingerprint, String>);

impl KnownCode {
    /// The name of the user's own list among the detector's files.
    pub const FILE: &str = "known.txt";

    /// Well-known protocols' contracts.
    pub fn built_in() -> &'static Self {
        static LIST: std::sync::LazyLock<KnownCode> = std::sync::LazyLock::new(|| {
            KnownCode::parse(include_bytes!("../../../models/tfidf/known.txt")).expect("the built-in list is valid")
        });
        &LIST
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut list = Self::default();
        for (number, line) in
            (1..).zip(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').lines().map(str::trim))
        {
            if let Some(version) = line.strip_prefix(HEADER).filter(|&version| version != VERSION) {
                return Err(format!("it has version {version}, which needs a newer evmgate"));
            }
            if !line.is_empty() && !line.starts_with('#') {
                let (digits, name) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
                list.0
                    .insert(digits.parse().map_err(|cause| format!("line {number}: {cause}"))?, name.trim().to_owned());
            }
        }
        Ok(list)
    }

    pub fn contains(&self, fingerprint: Fingerprint) -> bool {
        self.0.contains_key(&fingerprint)
    }
}

impl fmt::Display for KnownCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{HEADER}{VERSION}")?;
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_by_key(|&(_, name)| name);
        for (fingerprint, name) in entries {
            write!(formatter, "{fingerprint} {}", name.replace(char::is_control, " "))?;
            formatter.write_char('\n')?;
        }
        Ok(())
    }
}
