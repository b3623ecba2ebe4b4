//! `evmgate plugin new`: the tutorial's plugin, with a copy of the SDK, which is in no registry.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};

use crate::output;

static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/plugin-api/src");
static FIXTURE_BUILD: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/plugin/fixtures/out");

macro_rules! example {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../examples/plugin/", $path)))),*] };
}

const EXAMPLE: [(&str, &str); 6] = example![
    "Cargo.toml",
    ".gitignore",
    "src/lib.rs",
    "tests/fixtures.rs",
    "fixtures/foundry.toml",
    "fixtures/src/Prices.sol"
];
const EXAMPLE_NAME: &str = "oracle-rules";

const SDK_MANIFEST: &str = concat!(
    "[package]\nname = \"evmgate-plugin-api\"\nversion = \"",
    env!("CARGO_PKG_VERSION"),
    r#""
edition = "2024"
license = "MIT"

[dependencies]
ruint = { version = "1", default-features = false, features = ["std"] }
rustc-hash = "2"
"#
);

pub fn write(folder: &Path) -> Result<()> {
    let absolute = std::path::absolute(folder)?;
    let is_empty = !absolute.exists() || absolute.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_empty, "{}: it exists and is no empty folder", folder.display());
    let words = absolute.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<&str> = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name = words.join("-");
    ensure!(
        name.starts_with(|c: char| c.is_ascii_lowercase()),
        "{}: a plugin's name must start with a letter",
        folder.display()
    );

    let put = |path: &Path, bytes: &[u8]| -> Result<()> {
        let path = folder.join(path);
        let write =
            || std::fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| std::fs::write(&path, bytes));
        write().with_context(|| format!("{}: cannot write it", path.display()))
    };
    for (path, text) in EXAMPLE {
        put(path.as_ref(), text.replace(EXAMPLE_NAME, &name).replace("../../plugin-api", "sdk").as_bytes())?;
    }
    put("sdk/Cargo.toml".as_ref(), SDK_MANIFEST.as_bytes())?;
    put("sdk/LICENSE".as_ref(), include_bytes!("../../../LICENSE"))?;
    let mut pending = vec![("sdk/src", &SDK), ("fixtures/out", &FIXTURE_BUILD)];
    while let Some((root, dir)) = pending.pop() {
        pending.extend(dir.dirs().map(|inner| (root, inner)));
        dir.files().try_for_each(|file| put(&Path::new(root).join(file.path()), file.contents()))?;
    }
    output::say(&format!("Made the plugin `{name}`. In its folder, run `cargo test` and `cargo build --release`."));
    Ok(())
}
