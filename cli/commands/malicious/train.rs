//! `evmgate malicious train`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use evmgate_project::normalize;
use evmgate_tfidf::train::{self, FOLDS, Sample};
use evmgate_tfidf::{Fingerprint, Model};
use serde_json::json;

use crate::args::InputArgs;
use crate::output::{self, counted};
use crate::{inputs, threads};

#[derive(Args)]
pub struct TrainArgs {
    /// Exploit contracts: hex files, artifacts, projects or folders of them (repeatable). Files that share a
    /// subfolder count as one family
    #[arg(long, required = true, value_name = "PATH", num_args = 1..)]
    malicious: Vec<PathBuf>,
    /// Harmless contracts, given in the same way
    #[arg(long, required = true, value_name = "PATH", num_args = 1..)]
    benign: Vec<PathBuf>,
    /// Where to write the model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Learn from these contracts alone, rather than adjust the built-in model
    #[arg(long)]
    from_scratch: bool,
    /// Set the threshold so that this share of held-out benign code passes it, given enough of that code to tell
    #[arg(long, value_name = "SHARE", default_value_t = 0.005, value_parser = crate::commands::scan::options::probability)]
    false_alarms: f32,
    /// Write each contract's held-out score to this JSON file, to find wrong labels
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &TrainArgs) -> Result<()> {
    threads::configure(args.input.jobs)?;
    let (mut names, mut samples) = (Vec::new(), Vec::new());
    for (paths, is_malicious, flag) in [(&args.malicious, true, "--malicious"), (&args.benign, false, "--benign")] {
        let (own_names, own): (Vec<_>, Vec<_>) = read(paths, is_malicious, &args.input)?.into_iter().unzip();
        let skipped = own.iter().filter(|sample| sample.is_skipped()).count();
        ensure!(skipped < own.len(), "all code under {flag} is a token, a proxy or inert, and such code is not scored");
        output::say(&format!(
            "{flag}: {}, of which {skipped} are tokens, proxies or inert",
            counted(own.len(), "contract")
        ));
        names.extend(own_names);
        samples.extend(own);
    }
    let mut blank = Model::default();
    blank.threshold = 0.5;
    let base = if args.from_scratch { &blank } else { Model::built_in() };
    let scores = train::cross_validate(&samples, base);
    let of_class = |is_malicious| {
        samples
            .iter()
            .zip(&scores)
            .filter(move |(sample, _)| sample.is_malicious == is_malicious)
            .map(|(_, &score)| score)
    };

    let mut model = train::fit(samples.iter(), base);
    let mut benign: Vec<f32> = of_class(false).collect();
    benign.sort_by(|a, b| b.total_cmp(a));
    // One or two alarms say too little of a rate.
    let allowed = (args.false_alarms * benign.len() as f32) as usize;
    if let Some(&score) = benign.get(allowed).filter(|_| allowed >= 3) {
        model.threshold = (score * 1e3 + 1.0).floor().clamp(50.0, 999.0) / 1e3;
    }
    let written = output::replace_file(&args.output, &model.to_bytes());
    written.with_context(|| format!("{}: cannot write it", args.output.display()))?;
    if let Some(file) = &args.scores {
        let row = |((name, sample), score): ((_, &Sample), _)| json!({ "contract": name, "malicious": sample.is_malicious, "score": score });
        let rows: Vec<_> = names.iter().zip(&samples).zip(&scores).map(row).collect();
        output::write(&output::json(&rows, true)?, Some(file))?;
    }
    let alarms = |is_malicious| {
        format!(
            "{} of {}",
            of_class(is_malicious).filter(|&it| it >= model.threshold).count(),
            of_class(is_malicious).count()
        )
    };
    output::say(&format!(
        "Wrote {} with the threshold {:.3}. Held out in {FOLDS} folds, {} malicious and {} benign contracts pass it.",
        args.output.display(),
        model.threshold,
        alarms(true),
        alarms(false)
    ));
    Ok(())
}

fn read(paths: &[PathBuf], is_malicious: bool, input: &InputArgs) -> Result<Vec<(String, Sample)>> {
    let discovery = super::load(paths, input)?;
    let current = std::env::current_dir()?;
    let roots: Vec<_> = paths.iter().map(|path| normalize(&current.join(path))).collect();
    let sample = |index: usize| {
        let contract = &discovery.contracts[index];
        let file = &discovery.files[contract.file];
        let is_subfolder =
            |folder: &&std::path::Path| roots.iter().any(|root| folder.starts_with(root) && folder != root);
        let family = match file
            .path
            .parent()
            .filter(is_subfolder)
            .and_then(|it| it.file_name())
            .filter(|_| file.text.is_empty())
        {
            Some(folder) => folder.to_string_lossy().into_owned(),
            None => Fingerprint::of(&contract.runtime.bytes).to_string(),
        };
        let name = format!(
            "{}{}{}",
            file.path.display(),
            if file.text.is_empty() { "" } else { ":" },
            if file.text.is_empty() { "" } else { &contract.name }
        );
        (name, inputs::lift(contract).view(|view| Sample::new(view, is_malicious, family)))
    };
    Ok(threads::map(discovery.contracts.len(), sample))
}
