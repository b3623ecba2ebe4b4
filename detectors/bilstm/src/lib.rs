//! The `bilstm` detector.

use evmgate_plugin_api::{Contract, Detector, Error, Host, Rule};

pub struct Bilstm;

impl Detector for Bilstm {
    const NAME: &'static str = "bilstm";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[];

    fn check(_: &Contract, _: &Host) -> Result<(), Error> {
        Ok(())
    }
}
