use evmgate_plugin_api::{Contract, Detector, Error, Host, Level, Rule};

const LATEST_ROUND_DATA: u32 = 0xfeaf_968c;
const STALE_PRICE: Rule = Rule {
    id: "stale-price",
    summary: "An oracle's price is used with no check of its age",
    fix: "compare `updatedAt` with `block.timestamp`",
    explanation: "A feed that has stopped still answers `latestRoundData()`, with its last price.",
    level: Level::Warning,
};

struct Rules;

impl Detector for Rules {
    const NAME: &'static str = "oracle-rules";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[STALE_PRICE];

    fn check(contract: &Contract, host: &Host) -> Result<(), Error> {
        for call in contract.calls().filter(|call| call.selector() == Some(LATEST_ROUND_DATA)) {
            // It returns (roundId, answer, startedAt, updatedAt, answeredInRound).
            if call.uses_result(1) && !call.uses_result(3) {
                host.report(&STALE_PRICE.at(call.value(), "this price may be stale"));
            }
        }
        Ok(())
    }
}

evmgate_plugin_api::export_plugin!(Rules);
