//! Times the n-gram stage on one core: `cargo bench -p evmgate-tfidf -- FOLDER`, for a folder of `.hex` files.

use std::time::Instant;

use evmgate_tfidf::Model;

const ROUNDS: usize = 5;

fn main() {
    let folder = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).expect("name a folder");
    let read =
        |file: std::fs::DirEntry| alloy_primitives::hex::decode(std::fs::read_to_string(file.path()).ok()?.trim()).ok();
    let codes: Vec<_> = std::fs::read_dir(folder).expect("the folder can be read").flatten().filter_map(read).collect();
    let round = |_| {
        let started = Instant::now();
        let shortlisted = codes.iter().filter(|code| Model::built_in().shortlists(code)).count();
        (started.elapsed(), shortlisted)
    };
    let (time, shortlisted) = (0..ROUNDS).map(round).min().expect("there are rounds");
    let (count, bytes) = (codes.len(), codes.iter().map(Vec::len).sum::<usize>());
    let rate = count as f64 / time.as_secs_f64();
    println!("{count} contracts of {} bytes on average: {rate:.0} a second, {shortlisted} shortlisted", bytes / count);
}
