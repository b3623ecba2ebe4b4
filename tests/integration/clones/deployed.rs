//! Addresses and block ranges, on two local chains.

use super::{contract, matched, runtime};
use crate::chain::anvil::{Anvil, WHALE};
use crate::project::Project;
use crate::tools::Mode;

#[test]
fn code_is_indexed_from_blocks_and_addresses_and_searched_by_chain() {
    let (folder, first, second) = (Project::empty(), Anvil::start(1), Anvil::start(10));
    let deploy = |chain: &Anvil, name: &str| {
        chain.send(WHALE, None, 0, contract(name, Mode::Optimized)["evm"]["bytecode"]["object"].as_str().unwrap())
    };
    let [_, bank, again, _] = ["Old", "Bank", "Bank", "Copy"].map(|name| deploy(&first, name));
    let blocks = format!("{}..{}", bank.block, again.block);
    folder.run(&["index", "add", &blocks]).exits(2).says("--rpc-url");
    folder.run(&["index", "add", "1..99", "--rpc-url", &first.url]).exits(2).says("the chain has 0 to 4");
    folder.run(&["index", "add", &blocks, "--rpc-url", &first.url]).exits(0).says("2 contracts: 1 distinct code new");

    let (elsewhere, proxy) = (format!("0x{}", "ab".repeat(20)), format!("0x{}", "cd".repeat(20)));
    second.set_code(&elsewhere, runtime("Bank", Mode::ViaIr));
    second.set_code(&proxy, &format!("363d3d373d3d3d363d73{}5af43d82803e903d91602b57fd5bf3", &elsewhere[2..]));
    let added = folder.run(&["index", "add", &proxy, WHALE, "--rpc-url", &second.url]);
    added.exits(2).says("has no code on chain 10").says("Indexed 2 contracts");

    let query = format!("{proxy}:a9059cbb");
    let search = |more: &[&str]| {
        let args = [&["similar", &query, "--rpc-url", &second.url, "--format", "json"], more].concat();
        let mut sources = matched(&folder.run(&args).exits(0).json(), "source");
        sources.sort();
        sources
    };
    let mut on_first = [bank.address, again.address].map(|address| format!("1:{address}"));
    on_first.sort();
    assert_eq!(search(&["--top", "3"]), [&[format!("10:{elsewhere}")], &on_first[..]].concat());
    assert_eq!(search(&["--top", "2", "--chain", "1"]), on_first);
    folder.run(&["index", "remove", &elsewhere.to_uppercase()]).exits(0);
    assert_eq!(search(&["--chain", "10"]), [""; 0]);
}
