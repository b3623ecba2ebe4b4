//! The `tfidf` detector.

use evmgate_plugin_api::{Contract, Detector, Error, Host, Rule};

pub struct Tfidf;

impl Detector for Tfidf {
    const NAME: &'static str = "tfidf";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[];

    fn check(_: &Contract, _: &Host) -> Result<(), Error> {
        Ok(())
    }
}
