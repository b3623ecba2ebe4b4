//! A source file's text, read and outlined once however many contracts import it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use alloy_primitives::{hex, keccak256};
use md5::{Digest, Md5};

use crate::declarations::{Outline, outline};

pub struct Source {
    pub path: PathBuf,
    pub text: String,
    outline: OnceLock<Outline>,
    keccak: OnceLock<String>,
}

impl Source {
    pub fn new(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text, outline: OnceLock::new(), keccak: OnceLock::new() }
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| outline(&self.path, &self.text))
    }

    /// As solc's metadata gives it.
    pub fn keccak(&self) -> &str {
        self.keccak.get_or_init(|| keccak256(&self.text).to_string())
    }

    /// Whether a build tool's cache speaks of this text. Hardhat's uses MD5; forge's XXH3, and in older releases MD5.
    pub fn has_content_hash(&self, hash: &str) -> bool {
        hash == hex::encode(xxhash_rust::xxh3::xxh3_64(self.text.as_bytes()).to_be_bytes())
            || hash == hex::encode(Md5::digest(&self.text))
    }
}
