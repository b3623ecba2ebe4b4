//! Runs a plugin's ONNX models: with `rten`, or with ONNX Runtime where the user names that library.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use evmgate_plugin_api::abi::Inference;
use rten::ValueView;

use super::onnx_runtime::{self, Session};

/// A folder of `DETECTOR/NAME.onnx` files, which replace the models that a detector brings.
const FOLDER_VARIABLE: &str = "EVMGATE_MODELS";

enum Model {
    Rten(Box<rten::Model>),
    OnnxRuntime(Session),
}

impl Model {
    fn load(bytes: Vec<u8>) -> Result<Arc<Self>> {
        Ok(Arc::new(match onnx_runtime::environment()? {
            Some(environment) => Self::OnnxRuntime(Session::load(environment, &bytes)?),
            None => Self::Rten(Box::new(rten::Model::load(bytes)?)),
        }))
    }
}

/// One plugin's models. Its own are loaded when first used.
pub struct Models {
    loaded: Mutex<HashMap<String, Arc<Model>>>,
    replacements: BTreeMap<String, PathBuf>,
}

impl Models {
    /// Fails at once on a bad runtime or replacement, so that the outcome does not depend on the code under check.
    pub fn of(detector: &str) -> Result<Self> {
        onnx_runtime::environment()?;
        let (mut loaded, mut replacements) = (HashMap::new(), BTreeMap::new());
        for path in replacement_files(detector)? {
            let load = || Model::load(std::fs::read(&path)?);
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            loaded.insert(name.clone(), load().with_context(|| format!("{}: cannot load this model", path.display()))?);
            replacements.insert(name, path);
        }
        Ok(Self { loaded: Mutex::new(loaded), replacements })
    }

    pub fn replacements(&self) -> impl Iterator<Item = &Path> {
        self.replacements.values().map(PathBuf::as_path)
    }

    /// What to call a model in a message.
    pub fn label(&self, name: &str) -> String {
        self.replacements.get(name).map_or_else(|| format!("`{name}`"), |path| path.display().to_string())
    }

    fn get(&self, request: &Inference) -> Result<Arc<Model>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Arc::clone(match loaded.entry(request.name.read().into_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Model::load(request.model.as_slice().to_vec())?),
        }))
    }

    /// The model's first output.
    pub fn run(&self, request: &Inference) -> Result<Vec<f32>> {
        match &*self.get(request)? {
            Model::Rten(model) => run_on_rten(model, request),
            Model::OnnxRuntime(session) => session.run(request),
        }
    }
}

fn replacement_files(detector: &str) -> Result<Vec<PathBuf>> {
    let Some(root) = std::env::var_os(FOLDER_VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from) else {
        return Ok(Vec::new());
    };
    root.read_dir().with_context(|| format!("{}: cannot read the folder in {FOLDER_VARIABLE}", root.display()))?;
    let folder = root.join(detector);
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut files = list().with_context(|| format!("{}: cannot read this folder", folder.display()))?;
    files.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("onnx")));
    files.sort();
    Ok(files)
}

fn run_on_rten(model: &rten::Model, request: &Inference) -> Result<Vec<f32>> {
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
