//! Contracts whose code has been dropped to save memory, and is read from its file again when a plugin wants it.

use evmgate_project::{Contract, Discovery, Problem, SourceFile, load_loose};

/// For contracts from these files outside projects. Code that came through a pipe cannot be read twice, and stays.
pub fn drop_code(loose: &mut Discovery, is_chosen: impl Fn(usize) -> bool) {
    for contract in loose.contracts.iter_mut().filter(|it| is_chosen(it.file) && loose.files[it.file].path.is_file()) {
        (contract.runtime, contract.creation, contract.signatures) = Default::default();
    }
}

pub fn restore_code(discovery: &mut Discovery, is_chosen: impl Fn(usize) -> bool) {
    for contract in discovery.contracts.iter_mut().filter(|it| is_chosen(it.file) && is_dropped(it, &discovery.files)) {
        match read_again(contract, &discovery.files) {
            Ok(whole) => *contract = whole,
            Err(problem) => discovery.problems.push(problem),
        }
    }
}

pub fn with_code<R>(discovery: &Discovery, index: usize, work: impl FnOnce(&Contract) -> R) -> Result<R, Problem> {
    let contract = &discovery.contracts[index];
    Ok(if is_dropped(contract, &discovery.files) {
        work(&read_again(contract, &discovery.files)?)
    } else {
        work(contract)
    })
}

/// Code from a chain can be empty too, and has no file.
fn is_dropped(contract: &Contract, files: &[SourceFile]) -> bool {
    contract.runtime.bytes.is_empty() && !files[contract.file].path.as_os_str().is_empty()
}

fn read_again(contract: &Contract, files: &[SourceFile]) -> Result<Contract, Problem> {
    let path = &files[contract.file].path;
    let mut again = load_loose(&[(path.clone(), true)], false);
    let gone = || Problem::new(path, "it changed during the check", "run the check again");
    let loaded = again.contracts.pop().ok_or_else(|| again.problems.pop().unwrap_or_else(gone))?;
    Ok(Contract { file: contract.file, ..loaded })
}
