//! The same tests on both stores.

use std::process::Stdio;

use evmgate_clones::embedding::{Vector, cosine};
use evmgate_index::{Entry, Index, Place, Search, Space, Unit};

use super::postgres::Postgres;
use super::{folder_of, matched, runtime};
use crate::project::{Project, foundry_toml};
use crate::tools::{Mode, Outcome, evmgate};

struct Store {
    folder: Project,
    location: String,
    server: Option<Postgres>,
}

impl Store {
    fn new(server: Option<Postgres>) -> Self {
        let folder = folder_of(&[("Bank", Mode::Plain), ("Clock", Mode::Plain)]);
        let location =
            server.as_ref().map_or_else(|| folder.root.join("index").display().to_string(), |it| it.url.clone());
        Self { folder, location, server }
    }

    fn run(&self, args: &[&str]) -> Outcome {
        self.folder.run(&[args, &["--index", &self.location]].concat())
    }

    fn sources(&self) -> Vec<String> {
        let listed = self.run(&["index", "list", "--format", "json"]).exits(0).json();
        listed.as_array().unwrap().iter().map(|it| it["source"].as_str().unwrap().to_owned()).collect()
    }

    fn nearest(&self, target: &str, top: &str) -> Vec<String> {
        matched(&self.run(&["similar", target, "--format", "json", "--top", top]).exits(0).json(), "source")
    }

    fn execute(&self, sql: &str) {
        match &self.server {
            Some(server) => server.execute(sql),
            None => {
                let script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
                let file = format!("{}/index.sqlite", self.location);
                Outcome::of(std::process::Command::new("python3").args(["-c", script, &file, sql]), "").exits(0);
            }
        }
    }

    /// Files of distinct code, which share most of their functions.
    fn write_variants(&self, folder: &str, numbers: std::ops::Range<u32>) {
        for number in numbers {
            let code = runtime("Bank", Mode::Optimized).replace("01e13380", &format!("{:08x}", 0x0200_0000 + number));
            self.folder.write(&format!("{folder}/{number}.hex"), code);
        }
    }
}

macro_rules! on_both_stores {
    ($($test:ident),*) => {
        mod in_a_folder {
            $(#[test] fn $test() { super::$test(&super::Store::new(None)); })*
        }
        mod in_postgres {
            $(#[test] fn $test() { super::$test(&super::Store::new(Some(super::Postgres::start()))); })*
        }
    };
}

on_both_stores!(
    equal_code_is_stored_once_and_leaves_with_its_last_place,
    a_file_that_is_added_again_loses_the_contracts_that_it_lost,
    another_model_is_refused_until_the_code_is_embedded_again,
    writers_at_once_and_a_killed_one_lose_nothing,
    a_search_agrees_with_an_exact_one_on_any_chain
);

fn equal_code_is_stored_once_and_leaves_with_its_last_place(store: &Store) {
    store.run(&["similar", "Bank.json"]).exits(2).says("there is no index here");
    store.folder.write("it's; a copy/bank.hex", runtime("Bank", Mode::Plain)).write("bad.hex", "zz");
    let added = store.run(&["index", "add", "it's; a copy", "Bank.json", "Clock.json", "bad.hex"]);
    added.exits(2).says("bad.hex").says("Indexed 3 contracts: 2 distinct codes new");
    store.run(&["index", "add", "Bank.json"]).exits(0).says("0 distinct codes new");
    assert_eq!(store.sources(), ["Bank.json", "Clock.json", "it's; a copy/bank.hex"]);
    assert_eq!(store.nearest("Bank.json:repay", "2"), ["Bank.json", "it's; a copy/bank.hex"]);
    store.run(&["index", "remove", "Bank.json", "absent.hex"]).exits(2).says("nothing was removed");
    store.run(&["index", "remove", "Bank.json"]).exits(0);
    assert_eq!(store.nearest("Bank.json:repay", "1"), ["it's; a copy/bank.hex"]);
    store.run(&["index", "remove", "it's; a copy"]).exits(0);
    assert_eq!(store.nearest("Bank.json:repay", "9"), ["Clock.json"; 2]);
    store.run(&["index", "add", "Bank.json"]).exits(0).says("1 distinct code new");
    store.folder.write("Clock.json", store.folder.read("Bank.json"));
    store.run(&["index", "add", "Clock.json"]).exits(0);
    assert_eq!(store.nearest("Bank.json:repay", "2"), ["Bank.json", "Clock.json"]);
}

fn a_file_that_is_added_again_loses_the_contracts_that_it_lost(store: &Store) {
    let contracts = || {
        let listed = store.run(&["index", "list", "--format", "json"]).exits(0).json();
        listed.as_array().unwrap().iter().map(|it| it["contract"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let source = |names: &str| {
        let contract = |name| format!("contract {name} {{ uint public count{name}; }}\n");
        "pragma solidity ^0.8.0;\ninterface I {}\n".to_owned()
            + &names.split_whitespace().map(contract).collect::<String>()
    };
    let project = store.folder.write("app/foundry.toml", foundry_toml(Mode::Plain, ""));
    project
        .write("app/src/A.sol", source("A1 A2"))
        .write("app/src/B.sol", source("B1"))
        .write("app/src/C.sol", source("C1"));
    store.run(&["index", "add", "app", "Bank.json"]).exits(0);
    project.write("app/src/A.sol", source("A1 A3")).write("app/src/B.sol", source(""));
    store.run(&["index", "add", "app/src/A.sol"]).exits(0).says("Removed 1 contract");
    assert_eq!(contracts(), "Bank A1 A3 B1 C1");
    store.run(&["index", "add", "app"]).exits(0);
    assert_eq!(contracts(), "Bank A1 A3 C1");
    project.write("app/src/C.sol", "contract C1 { uint a = ; }").write("Bank.json", "{");
    store.run(&["index", "add", "app", "Bank.json"]).exits(2);
    assert_eq!(contracts(), "Bank A1 A3 C1");
}

fn another_model_is_refused_until_the_code_is_embedded_again(store: &Store) {
    store.run(&["index", "add", "Bank.json", "Clock.json"]).exits(0);
    let before = store.run(&["similar", "Bank.json"]).exits(0).stdout;
    store.execute(
        "UPDATE evmgate_settings SET value = 'old' WHERE key = 'model'; UPDATE evmgate_functions SET vector = 1",
    );
    for command in [&["similar", "Bank.json"][..], &["index", "add", "Bank.json"]] {
        assert!(!store.run(command).exits(2).says("evmgate index re-embed --index").stderr.contains("secret"));
    }
    store.run(&["index", "re-embed"]).exits(0).says("2 distinct codes");
    assert_eq!(store.run(&["similar", "Bank.json"]).exits(0).stdout, before);
    store.execute("UPDATE evmgate_settings SET value = '2' WHERE key = 'format'");
    store.run(&["index", "list"]).exits(2).says("has format 2");
}

fn writers_at_once_and_a_killed_one_lose_nothing(store: &Store) {
    let start = |folder: &str| {
        let mut command = evmgate(&store.folder.root);
        command.args(["index", "add", folder, "--index", &store.location]).stderr(Stdio::null()).spawn().unwrap()
    };
    (0..4).for_each(|writer| store.write_variants(&writer.to_string(), writer * 10..writer * 10 + 20));
    let writers = ["0", "1", "2", "3"].map(start);
    assert!(writers.into_iter().all(|mut writer| writer.wait().unwrap().success()));
    store.run(&["index", "list"]).exits(0).says("50 distinct codes at 80 places");

    store.write_variants("late", 100..700);
    let mut killed = start("late");
    let mut index = Index::open(&store.location, false).unwrap();
    while index.list().unwrap().len() == 80 && killed.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    let listed = index.list().unwrap();
    assert!(listed.len() > 80 && listed.iter().all(|it| it.functions == 7));
    assert_eq!(store.nearest("0/3.hex:e5b64f56", "1"), ["0/3.hex"]);
    store.run(&["index", "add", "late"]).exits(0);
    store.run(&["index", "list"]).exits(0).says("650 distinct codes at 680 places");
    assert_eq!(store.nearest("late/699.hex:e5b64f56", "1"), ["late/699.hex"]);
}

fn a_search_agrees_with_an_exact_one_on_any_chain(store: &Store) {
    let vector = |seed: u32| -> Vector {
        std::array::from_fn(|at| {
            alloy_primitives::keccak256([seed, at as u32 / 32].map(u32::to_le_bytes).concat())[at % 32] as i8 / 2
        })
    };
    let entry = |number: u32| Entry {
        place: Place { source: number.to_string(), contract: String::new(), chain: if number == 7 { 10 } else { 1 } },
        code_hash: [number as u8; 32],
        code: Vec::new(),
        units: (number * 10..number * 10 + 10)
            .map(|selector| Unit { space: Space::Functions, selector, name: String::new(), vector: vector(selector) })
            .collect(),
    };
    let mut index = Index::open(&store.location, true).unwrap();
    index.add(&(0..150).map(entry).collect::<Vec<_>>()).unwrap();
    index.settle().unwrap();
    // These are not in a folder's graph yet.
    index.add(&(150..170).map(entry).collect::<Vec<_>>()).unwrap();
    for (query, chain, stored) in [(9000, None, 0..1700), (1650, None, 0..1700), (9001, Some(10), 70..80)] {
        let mut exact: Vec<(f32, u32)> = stored.map(|seed| (-cosine(&vector(query), &vector(seed)), seed)).collect();
        exact.sort_by(|a, b| a.0.total_cmp(&b.0));
        let vector = &vector(query);
        let found = index.search(&Search { space: Space::Functions, vector, contract: vector, chain, top: 8 }).unwrap();
        assert!(found.iter().map(|it| it.selector).eq(exact[..8].iter().map(|it| it.1)), "{query}");
    }
}

#[test]
fn a_folder_that_lost_its_graph_is_still_searched_whole() {
    let store = Store::new(None);
    store.run(&["index", "add", "Bank.json", "Clock.json"]).exits(0);
    let graph = std::fs::read(store.folder.root.join("index/functions.usearch")).unwrap();
    store.folder.write("index/functions.usearch", &graph[..graph.len() / 2]);
    assert_eq!(store.nearest("Clock.json:tick", "1"), ["Clock.json"]);
    store.run(&["index", "add", "Bank.json"]).exits(0);
    assert!(std::fs::read(store.folder.root.join("index/functions.usearch")).unwrap().len() > graph.len() / 2);
}

#[test]
fn a_graph_with_any_damage_is_not_believed_and_is_built_again() {
    let store = Store::new(None);
    store.run(&["index", "add", "Bank.json", "Clock.json"]).exits(0);
    let (file, before) = (store.folder.root.join("index/functions.usearch"), store.nearest("Clock.json:tick", "3"));
    for round in 0..6 {
        let mut graph = std::fs::read(&file).unwrap();
        // The first rounds leave the layout whole, and hit only the nodes at the end.
        let start = graph.len() - [100, 300, 700, 1100, graph.len() / 2, graph.len() - 8][round];
        graph[start..].iter_mut().step_by(round + 1).for_each(|byte| *byte ^= 0x7f);
        std::fs::write(&file, &graph).unwrap();
        assert_eq!(store.nearest("Clock.json:tick", "3"), before);
        store.write_variants("more", round as u32..round as u32 + 1);
        store.run(&["index", "add", "more"]).exits(0);
        assert_ne!(std::fs::read(&file).unwrap(), graph);
        store.run(&["index", "remove", "more"]).exits(0);
    }
    // As an index is that was written before graphs had checksums.
    store.execute("DELETE FROM evmgate_settings WHERE key NOT IN ('format', 'model')");
    assert_eq!(store.nearest("Clock.json:tick", "3"), before);
    store.run(&["index", "add", "more"]).exits(0);
}
