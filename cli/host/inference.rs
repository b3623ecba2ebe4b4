//! Runs a plugin's ONNX models with `rten`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use evmgate_plugin_api::abi::Inference;
use rten::{Model, ValueView};

/// One plugin's models, each loaded when first used.
#[derive(Default)]
pub struct Models(Mutex<HashMap<String, Arc<Model>>>);

impl Models {
    fn get(&self, request: &Inference) -> Result<Arc<Model>> {
        let mut loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Arc::clone(match loaded.entry(request.name.read().into_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Arc::new(Model::load(request.model.as_slice().to_vec())?)),
        }))
    }

    /// The model's first output.
    pub fn run(&self, request: &Inference) -> Result<Vec<f32>> {
        let model = self.get(request)?;
        let mut inputs = Vec::new();
        for tensor in request.inputs.iter() {
            let shape = tensor.shape.as_slice();
            let value = if tensor.integers.is_empty() {
                ValueView::from_shape(shape, tensor.floats.as_slice())?
            } else {
                ValueView::from_shape(shape, tensor.integers.as_slice())?
            };
            inputs.push((model.node_id(&tensor.name.read())?, value.into()));
        }
        let [output] = model.run_n(inputs, [*model.output_ids().first().context("it has no output")?], None)?;
        Ok(output.into_tensor::<f32>().context("its output is not of floats")?.into_data())
    }
}
