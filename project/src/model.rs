//! What discovery returns.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Discovery {
    /// The contracts to check.
    pub contracts: Vec<Contract>,
    /// Every source file that the contracts refer to, in no fixed order.
    pub files: Vec<SourceFile>,
    pub skipped: Vec<Skipped>,
    /// Source files in scope whose code is in no checked bytecode.
    pub unreached: Vec<PathBuf>,
    pub problems: Vec<Problem>,
    /// The file and name of each contract that is checked only because the project deploys it.
    pub deployed: Vec<(PathBuf, String)>,
    /// For each contract's name, the names of the files that it was compiled from, whether or not they gave code.
    /// `None` if it is in the check only through another file, so that an edit anywhere can have brought it in.
    #[serde(skip)]
    pub inputs: Vec<(String, Option<Vec<OsString>>)>,
    /// Whether the artifacts will do, but a build would have been run if it were allowed.
    #[serde(skip)]
    pub wants_build: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Contract {
    /// Empty for bare bytecode.
    pub name: String,
    /// Its source file, or else the file that the code came from, as an index into `files`.
    pub file: usize,
    /// The bytes of that file that hold its name.
    pub name_range: (u32, u32),
    /// Runtime code, unless `may_be_creation`.
    pub runtime: Code,
    pub may_be_creation: bool,
    pub creation: Option<Code>,
    /// What the codes' `links` refer to; `None` where a library's code is not at hand.
    pub libraries: Vec<Option<Code>>,
    pub signatures: Vec<(u32, String)>,
    /// Every file that it was compiled from, whether or not the source maps name it, as indices into `files`.
    /// For Vyper and Yul, which have no maps, only its own file, here with its text.
    pub imports: Vec<usize>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Code {
    /// With zeros for library addresses that are not linked yet.
    pub bytes: Vec<u8>,
    /// Byte offset and identity of each use of an immutable.
    pub immutables: Vec<(u32, u32)>,
    /// Byte offset of each library address, and the library's index.
    pub links: Vec<(u32, u32)>,
    /// solc's compressed form; empty if there is none.
    pub source_map: String,
    /// The map's source ids, each with an index into `files`.
    pub sources: Vec<(i32, usize)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SourceFile {
    /// Absolute, or `-` for standard input.
    pub path: PathBuf,
    /// As the compiler saw it. Empty for a file of bytecode.
    pub text: String,
    /// Whether it is the project's own code rather than a dependency, test, script or mock.
    pub is_owned: bool,
    /// Whether the user asked about it.
    pub is_in_scope: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Skipped {
    pub path: PathBuf,
    /// Empty for a whole file or folder.
    pub name: String,
    pub reason: String,
}

/// Something that keeps the check from being complete.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    pub path: PathBuf,
    pub cause: String,
    pub help: String,
}

impl SourceFile {
    /// Stands for code that has no source.
    pub fn bare(path: PathBuf) -> Self {
        Self { path, text: String::new(), is_owned: true, is_in_scope: true }
    }
}

impl Discovery {
    /// One nameless contract. `creation` may be empty.
    pub fn of_code(path: PathBuf, runtime: &[u8], creation: &[u8]) -> Self {
        let code = |bytes: &[u8]| Code { bytes: bytes.to_vec(), ..Code::default() };
        let creation = (!creation.is_empty()).then(|| code(creation));
        let contracts = vec![Contract { runtime: code(runtime), creation, ..Contract::default() }];
        Self { contracts, files: vec![SourceFile::bare(path)], ..Self::default() }
    }

    pub fn append(&mut self, mut other: Self) {
        let offset = self.files.len();
        for Contract { file, runtime, creation, libraries, imports, .. } in &mut other.contracts {
            imports.iter_mut().chain([file]).for_each(|file| *file += offset);
            let codes = std::iter::once(runtime).chain(creation).chain(libraries.iter_mut().flatten());
            codes.flat_map(|code| &mut code.sources).for_each(|(_, file)| *file += offset);
        }
        self.contracts.append(&mut other.contracts);
        self.deployed.append(&mut other.deployed);
        self.wants_build |= other.wants_build;
        self.inputs.append(&mut other.inputs);
        self.files.append(&mut other.files);
        self.skipped.append(&mut other.skipped);
        self.unreached.append(&mut other.unreached);
        self.problems.append(&mut other.problems);
        self.problems.sort();
        self.problems.dedup();
    }

    /// Makes what was found under one folder speak of another.
    pub fn relocate(&mut self, from: &Path, to: &Path) {
        let paths = (self.files.iter_mut().map(|it| &mut it.path))
            .chain(self.skipped.iter_mut().map(|it| &mut it.path))
            .chain(self.problems.iter_mut().map(|it| &mut it.path))
            .chain(self.deployed.iter_mut().map(|it| &mut it.0))
            .chain(&mut self.unreached);
        for path in paths {
            if let Ok(inside) = path.strip_prefix(from) {
                *path = crate::normalize(&to.join(inside));
            }
        }
    }
}

impl Contract {
    /// Its runtime code and its libraries'.
    pub fn deployed(&self) -> impl Iterator<Item = &Code> {
        std::iter::once(&self.runtime).chain(self.libraries.iter().flatten())
    }
}

impl From<Problem> for Discovery {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }
}

impl Problem {
    pub fn new(path: &Path, cause: impl Display, help: impl Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string(), help: help.to_string() }
    }
}

impl Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for Problem {}

impl Skipped {
    /// The project's own file, outside the folders that its build compiles, which nothing imports.
    pub const UNBUILT_FILE: &str = "unbuilt file";
    /// One that forge's `skip` setting names.
    pub const UNBUILT_CONTRACT: &str = "unbuilt contract";

    pub(crate) fn new(path: &Path, name: &str, reason: &str) -> Self {
        Self { path: path.to_owned(), name: name.to_owned(), reason: reason.to_owned() }
    }
}
