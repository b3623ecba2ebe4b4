//! A chain of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use evmgate_chain::{Address, Endpoint};
use serde_json::{Value, json};

use super::{contracts, creation, runtime, text};
use crate::tools::{command, repository, tool};

/// Rich from the first block.
pub const WHALE: &str = "0xf39fd6e51aad88f6f4ce6ab8827279cfffb92266";
pub const ETHER: u128 = 10u128.pow(18);
/// Tornado Cash's pool for 1 ether, and Railgun's relay, on chain 1.
pub const POOL: &str = "0x47ce0c6ed5b0ce3d3a51fdb1c52dc66a7c3c2936";
pub const RELAY: &str = "0x4025ee6512dbbda97049bcf5aa5d38c54af6be8a";

pub struct Anvil {
    pub url: String,
    endpoint: Endpoint,
    process: Child,
}

pub struct Made {
    pub address: String,
    pub transaction: String,
    pub block: u64,
}

/// An account with no ether. Any account can send.
pub fn account(number: u8) -> String {
    format!("0x{}{number:02x}", "7e".repeat(19))
}

pub fn word(hex: &str) -> String {
    format!("{:0>64}", hex.trim_start_matches("0x"))
}

fn selector(contract: &str, signature: &str) -> String {
    text(&contracts()[contract]["evm"]["methodIdentifiers"][signature])
}

impl Anvil {
    pub fn start(chain: u64) -> Self {
        let mut anvil = command(tool("bin/anvil"), &repository(""));
        anvil.args(["--port", "0", "--auto-impersonate", "--chain-id", &chain.to_string()]);
        let mut process = anvil.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok);
        let url = lines.find_map(|line| Some(format!("http://{}", line.strip_prefix("Listening on ")?))).unwrap();
        std::thread::spawn(move || lines.count());
        Self { endpoint: Endpoint::new(&url).unwrap(), url, process }
    }

    /// Chain 1, with stand-ins at the mixers' addresses.
    pub fn with_mixers() -> Self {
        let anvil = Self::start(1);
        [POOL, RELAY].iter().for_each(|mixer| anvil.set_code(mixer, &runtime("Mixer")));
        anvil
    }

    pub fn call(&self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let reply = self.endpoint.post_json(request.as_bytes(), Duration::from_secs(60)).unwrap();
        let mut reply: Value = serde_json::from_slice(&reply.body).unwrap();
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    pub fn set_code(&self, address: &str, code: &str) {
        self.call("anvil_setCode", json!([address, format!("0x{code}")]));
    }

    pub fn mine(&self, blocks: u64) {
        self.call("anvil_mine", json!([blocks]));
    }

    /// Sends a transaction and waits for its block.
    pub fn send(&self, from: &str, to: Option<&str>, value: u128, data: &str) -> Made {
        let (value, data) = (format!("{value:#x}"), format!("0x{data}"));
        let sent = json!([{"from": from, "to": to, "value": value, "data": data, "gas": "0xf00000"}]);
        let receipt = self.call("eth_sendTransactionSync", sent);
        Made {
            address: receipt["contractAddress"].as_str().unwrap_or_default().to_owned(),
            transaction: text(&receipt["transactionHash"]),
            block: u64::from_str_radix(&text(&receipt["blockNumber"])[2..], 16).unwrap(),
        }
    }

    pub fn pay(&self, from: &str, to: &str, value: u128) -> Made {
        self.send(from, Some(to), value, "")
    }

    pub fn deploy_from(&self, deployer: &str, name: &str) -> Made {
        self.send(deployer, None, 0, &creation(name))
    }

    pub fn deploy(&self, name: &str) -> Made {
        self.deploy_from(WHALE, name)
    }

    /// For a constructor that takes an address.
    pub fn deploy_for(&self, name: &str, argument: &str) -> String {
        self.send(WHALE, None, 0, &(creation(name) + &word(argument))).address
    }

    /// Deploys exactly this runtime code.
    pub fn deploy_code(&self, code: &str) -> Made {
        self.send(WHALE, None, 0, &format!("61{:04x}80600a5f395ff3{code}", code.len() / 2))
    }

    /// Has a new factory make the contract under `depth` calls. Also returns the factory.
    pub fn make(&self, name: &str, depth: u32, undo: bool) -> (Made, String) {
        let (factory, code) = (self.deploy("Factory").address, creation(name));
        let head = [0x60, depth as usize, undo.into(), code.len() / 2].map(|it| format!("{it:064x}")).concat();
        let data = selector("Factory", "make(bytes,uint256,bool)") + &head + &code + &"0".repeat(64);
        let address = format!("{:#x}", factory.parse::<Address>().unwrap().create(1));
        (Made { address, ..self.send(WHALE, Some(&factory), 0, &data) }, factory)
    }

    /// Pays 5 ether each to the recipient and the relayer, and logs that as Tornado Cash does.
    pub fn withdraw(&self, pool: &str, to: &str, relayer: &str) -> Made {
        let data = selector("Mixer", "withdraw(address,address)") + &word(to) + &word(relayer);
        self.send(WHALE, Some(pool), 10 * ETHER, &data)
    }

    /// Pays 5 ether, with no log.
    pub fn relay(&self, to: &str) -> Made {
        self.send(WHALE, Some(RELAY), 5 * ETHER, &(selector("Mixer", "relay(address)") + &word(to)))
    }
}

impl Drop for Anvil {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
