//! Runs each line of standard input as creation code on revm, with plenty of ether, and prints the revert data in hex.

use std::error::Error;

use alloy_primitives::{Address, TxKind, U256, hex};
use revm::context::TxEnv;
use revm::database::{CacheDB, EmptyDB};
use revm::primitives::hardfork::SpecId;
use revm::state::AccountInfo;
use revm::{Context, ExecuteEvm, MainBuilder, MainContext};

fn main() -> Result<(), Box<dyn Error>> {
    let (sender, funds) = (Address::repeat_byte(1), U256::from(10).pow(U256::from(24)));
    let mut database = CacheDB::<EmptyDB>::default();
    database.insert_account_info(sender, AccountInfo { balance: funds, ..AccountInfo::default() });
    for line in std::io::stdin().lines() {
        let mut evm = (Context::mainnet().with_db(database.clone()))
            .modify_cfg_chained(|cfg| cfg.set_spec_and_mainnet_gas_params(SpecId::CANCUN))
            .modify_block_chained(|block| block.timestamp = U256::from(1_800_000_000))
            .build_mainnet();
        let transaction = TxEnv::builder().caller(sender).kind(TxKind::Create).value(funds).gas_limit(100_000_000);
        let outcome = evm.transact(transaction.data(hex::decode(line?)?.into()).build_fill())?;
        println!("{}", hex::encode(outcome.result.output().cloned().unwrap_or_default()));
    }
    Ok(())
}
