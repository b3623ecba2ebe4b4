//! ONNX Runtime, loaded from the library that `ORT_DYLIB_PATH` names.

#![allow(unsafe_code)]

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use evmgate_plugin_api::abi::Inference;
use ort::environment::Environment;
use ort::value::{Tensor, TensorElementType};

pub const LIBRARY_VARIABLE: &str = "ORT_DYLIB_PATH";

/// `None` if the user has not chosen this runtime. Loads the library on the first call.
pub fn environment() -> Result<Option<&'static Environment>> {
    static STARTED: LazyLock<Option<Result<Environment>>> = LazyLock::new(|| {
        let path = PathBuf::from(std::env::var_os(LIBRARY_VARIABLE).filter(|it| !it.is_empty())?);
        let failure = || format!("{}: cannot load ONNX Runtime, which {LIBRARY_VARIABLE} names", path.display());
        Some(start(&path).with_context(failure))
    });
    STARTED.as_ref().map(|started| started.as_ref().map_err(|error| anyhow!("{error:#}"))).transpose()
}

fn start(library: &Path) -> Result<Environment> {
    // Some builds start their telemetry as they load, before any option can be given.
    // SAFETY: this runs while detectors are being set up, when no thread is in C code that reads the environment.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    // `ort` would look for a relative path beside the program.
    Ok(ort::init_from(library.canonicalize()?)?.with_telemetry(false).build()?)
}

pub struct Session(Mutex<ort::session::Session>);

impl Session {
    pub fn load(environment: &Environment, model: &[u8]) -> Result<Self> {
        // Contracts are already spread over the cores.
        let mut builder =
            ort::session::Session::builder(environment)?.with_intra_threads(1).map_err(|error| anyhow!("{error}"))?;
        Ok(Self(Mutex::new(builder.commit_from_memory(model)?)))
    }

    pub fn run(&self, request: &Inference) -> Result<Vec<f32>> {
        let mut session = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut inputs = Vec::new();
        for tensor in request.inputs.iter() {
            let (name, shape) = (tensor.name.read(), tensor.shape.as_slice().to_vec());
            let input = session.inputs().iter().find(|input| input.name() == name);
            let integers = tensor.integers.iter().copied();
            let value = match input.and_then(|input| input.dtype().tensor_type()) {
                Some(TensorElementType::Int32) => Tensor::from_array((shape, Vec::from_iter(integers)))?.into_dyn(),
                Some(TensorElementType::Int64) => {
                    Tensor::from_array((shape, Vec::from_iter(integers.map(i64::from))))?.into_dyn()
                }
                _ => Tensor::from_array((shape, tensor.floats.as_slice().to_vec()))?.into_dyn(),
            };
            inputs.push((name, value));
        }
        let outputs = session.run(inputs)?;
        let first = outputs.values().next().context("it has no output")?;
        Ok(first.try_extract_tensor::<f32>().context("its output is not of floats")?.1.to_vec())
    }
}
