//! Scores slices with the shipped model.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use evmgate_plugin_api::{Error, Host, Tensor};
use evmgate_sites::{Judgement, Memo, RuleKind, Score, Site, Thresholds};
use serde::Deserialize;

use crate::{RULES, Slice};

const MODEL: &[u8] = include_bytes!("../../../models/bilstm/bilstm.onnx");
/// The model gives two scores for each rule, then each token's attention.
const SCORES: usize = 2 * RULES.len();

/// What training writes beside the model.
#[derive(Deserialize)]
struct Manifest {
    /// Token 0 stands for any that training did not see.
    tokens: HashMap<String, i32>,
    thresholds: HashMap<String, Thresholds>,
}

static MANIFEST: LazyLock<Manifest> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../models/bilstm/manifest.json"))
        .expect("training writes a valid manifest")
});

/// What the model makes of one slice.
pub struct Reading {
    pub score: Score,
    pub attention: Vec<f32>,
}

impl Reading {
    /// One slice at a time: `rten` cannot mask padding, and a score must not depend on what else is checked.
    pub fn of(rule: RuleKind, slice: &Slice, host: &Host) -> Result<Self, Error> {
        static MEMO: Memo<Vec<i32>, Arc<[f32]>> = Memo::empty();
        let ids = slice.tokens.iter().map(|&token| MANIFEST.tokens.get(token).copied().unwrap_or(0)).collect();
        let output = MEMO.get(ids, |ids| {
            let input = Tensor::Integers("tokens", &[1, ids.len()], ids);
            Ok(host.infer("bilstm", MODEL, &[input], SCORES + ids.len())?.into())
        })?;
        let first = 2 * RULES.iter().position(|&own| own == rule).ok_or("the model does not judge this rule")?;
        Ok(Self {
            score: Score { flaw: output[first], textbook: output[first + 1] },
            attention: output[SCORES..].to_vec(),
        })
    }

    pub fn judge(&self, site: &Site) -> Judgement {
        site.judge(self.score, MANIFEST.thresholds[site.rule.id()])
    }
}
