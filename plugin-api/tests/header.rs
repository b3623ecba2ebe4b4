//! `include/evmgate.h` is generated. After a change to the ABI, run this test with `BLESS=1`.

use std::path::Path;

#[test]
fn the_header_matches_the_abi() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/abi/mod.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    // cbindgen has one prefix for types and constants.
    let generated = String::from_utf8(generated).unwrap();
    let constant =
        |line: &str| if line.starts_with("#define") { line.replace("Evmgate", "EVMGATE_") } else { line.to_owned() };
    let generated: String = generated.lines().map(|line| constant(line) + "\n").collect();
    let header = root.join("include/evmgate.h");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    assert_eq!(std::fs::read_to_string(header).unwrap(), generated);
}
