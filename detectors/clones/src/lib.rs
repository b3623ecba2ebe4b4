//! The `clones` detector.

use evmgate_plugin_api::{Contract, Detector, Error, Host, Rule};

pub struct Clones;

impl Detector for Clones {
    const NAME: &'static str = "clones";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[];

    fn check(_: &Contract, _: &Host) -> Result<(), Error> {
        Ok(())
    }
}
