//! Lifts all runtime code in a corpus of `.jsonl.zst` files, and reports how much resolves and how fast.
//!
//! `cargo bench -p evmgate-evm --bench corpus -- CORPUS_FOLDER [--list]`

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Instant;

use alloy_primitives::hex;
use evmgate_evm::{Bytecode, Input, lift};
use evmgate_plugin_api::abi;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const CODE_FIELDS: [&str; 3] = ["runtime", "deployed", "recompiled"];

/// Each distinct runtime code, with the id of a record that holds it.
fn load(folder: &Path) -> Result<BTreeMap<Vec<u8>, String>, Box<dyn Error>> {
    let mut codes = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if !path.to_string_lossy().ends_with(".jsonl.zst") {
            continue;
        }
        for line in BufReader::new(zstd::Decoder::new(std::fs::File::open(&path)?)?).lines() {
            let record: serde_json::Value = serde_json::from_str(&line?)?;
            let id = record["id"].as_str().or(record["address"].as_str()).unwrap_or_default();
            for code in CODE_FIELDS.iter().filter_map(|field| record[field].as_str()) {
                codes.insert(hex::decode(code)?, id.to_owned());
            }
        }
    }
    Ok(codes)
}

/// solc's code starts by setting the free memory pointer, or else ends with its metadata.
fn is_from_solc(code: &[u8]) -> bool {
    let tail = &code[code.len().saturating_sub(80)..];
    matches!(code, [0x60, 0x60 | 0x80, 0x60, 0x40, 0x52, ..])
        || tail.windows(4).any(|word| word == b"solc" || word == b"bzzr")
}

#[derive(Default)]
struct Tally {
    contracts: usize,
    resolved: usize,
    widened: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let folder = arguments.iter().find(|argument| !argument.starts_with("--")).ok_or("name the corpus folder")?;
    let list = arguments.iter().any(|argument| argument == "--list");
    let (mut solc, mut other) = (Tally::default(), Tally::default());
    let (mut all_times, mut large_times) = (Vec::new(), Vec::new());
    for (code, id) in load(Path::new(folder))? {
        let started = Instant::now();
        let lifted = lift(&Input { runtime: Bytecode { bytes: &code, ..Bytecode::default() }, ..Input::default() });
        let milliseconds = started.elapsed().as_secs_f64() * 1e3;
        let flags = lifted.view(|contract| contract.functions.iter().fold(0, |all, function| all | function.flags));
        let tally = if is_from_solc(&code) { &mut solc } else { &mut other };
        let resolved = flags & abi::FUNCTION_INCOMPLETE == 0;
        tally.contracts += 1;
        tally.resolved += usize::from(resolved);
        tally.widened += usize::from(flags & abi::FUNCTION_WIDENED != 0);
        all_times.push(milliseconds);
        large_times.extend((22_000..=24_576).contains(&code.len()).then_some(milliseconds));
        if list && (!resolved || milliseconds > 200.0) {
            println!(
                "{id}: {} bytes, solc {}, resolved {resolved}, {milliseconds:.0} ms",
                code.len(),
                is_from_solc(&code)
            );
        }
    }
    for (name, Tally { contracts, resolved, widened }) in [("solc", solc), ("other", other)] {
        let share = 100.0 * resolved as f64 / contracts as f64;
        println!(
            "{name}: {resolved} of {contracts} contracts have every jump resolved ({share:.2}%); {widened} widened"
        );
    }
    for (name, mut times) in [("all", all_times), ("22 to 24 kB", large_times)] {
        times.sort_by(f64::total_cmp);
        let at =
            |share: f64| times.get(((times.len().max(1) - 1) as f64 * share) as usize).copied().unwrap_or(f64::NAN);
        println!(
            "{name} ({}): median {:.2} ms, 90th percentile {:.2} ms, slowest {:.0} ms",
            times.len(),
            at(0.5),
            at(0.9),
            at(1.0)
        );
    }
    Ok(())
}
