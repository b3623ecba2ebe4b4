//! An index of function embeddings, in a local folder or in PostgreSQL.
//!
//! Equal code is stored once, with every place that has it, and so is an equal vector. Both stores hold the same
//! tables and run the same statements. They differ in how they lock, and in how they find near vectors.

mod connection;
mod folder;
mod graph;
mod search;
mod server;
mod store;
mod tls;
mod view;

use anyhow::{Result, bail, ensure};
pub use connection::names_password;
use evmgate_clones::embedding::{MODEL_ID, Vector};
pub use search::{Match, Search};
use store::{Access, Store};

const FORMAT: &str = "1";
/// Recorded as the model while vectors are being replaced, so that no release searches a mixture.
const BETWEEN_MODELS: &str = "none, as re-embedding did not finish";

/// Which vectors to search.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Functions,
    Contracts,
}

/// Where some code is.
#[derive(Clone)]
pub struct Place {
    /// A file, or `chain:address`.
    pub source: String,
    /// Empty where it is not known.
    pub contract: String,
    /// 0 for a file.
    pub chain: u64,
}

/// A function, or with selector 0 a whole contract.
pub struct Unit {
    pub space: Space,
    pub selector: u32,
    /// Empty where it is not known.
    pub name: String,
    pub vector: Vector,
}

pub struct Entry {
    pub place: Place,
    pub code_hash: [u8; 32],
    /// All that is needed to embed the code again.
    pub code: Vec<u8>,
    pub units: Vec<Unit>,
}

pub struct Listed {
    pub place: Place,
    pub code_hash: Vec<u8>,
    pub functions: u64,
}

pub struct Index {
    store: Box<dyn Store>,
    /// The location, without any password.
    name: String,
}

/// Whether a location looks like a mistyped connection string, whose password must not become a folder's name.
fn may_hold_secret(location: &str) -> bool {
    let is_path = location.starts_with('.') || std::path::Path::new(location).is_absolute();
    let has_login = location.split_once('@').is_some_and(|(login, _)| login.contains(':'));
    !is_path && (location.contains("://") || has_login || names_password(location))
}

impl Index {
    /// `location` is a folder or a PostgreSQL connection string. With `create`, an index is made there if there is none.
    pub fn open(location: &str, create: bool) -> Result<Self> {
        let (store, name): (Box<dyn Store>, _) = if connection::is_connection_string(location) {
            let (server, name) = server::Server::connect(location)?;
            (Box::new(server), name)
        } else {
            ensure!(
                !may_hold_secret(location),
                "the index's location is neither a `postgres://` URL nor libpq's `host=… dbname=…`; if it is a folder, \
                 start it with `./`"
            );
            (Box::new(folder::Folder::open(location.as_ref(), create)?), location.to_owned())
        };
        let mut index = Self { store, name };
        if !index.store.has_tables()? {
            ensure!(create, "{}: there is no index here; make one with `evmgate index add`", index.name);
            index.transaction(Access::Exclusive, Self::create_tables)?;
        }
        let format = index.setting("format")?;
        ensure!(
            format == FORMAT,
            "{}: the index has format {format}, and this evmgate reads format {FORMAT}; install the release that \
             wrote it or a later one, and run `evmgate index re-embed` with that",
            index.name
        );
        Ok(index)
    }

    fn create_tables(&mut self) -> Result<()> {
        if !self.store.has_tables()? {
            self.store.create_tables()?;
            let sql = "INSERT INTO evmgate_settings VALUES ('format', $1), ('model', $2)";
            self.store.run(sql, &[FORMAT.into(), MODEL_ID.into()])?;
        }
        Ok(())
    }

    fn setting(&mut self, key: &str) -> Result<String> {
        let rows = self.store.run("SELECT value FROM evmgate_settings WHERE key = $1", &[key.into()])?;
        Ok(rows.first().map_or("none", |row| row[0].text()).to_owned())
    }

    /// Refuses an index whose vectors cannot be compared with this release's.
    pub fn check_model(&mut self) -> Result<()> {
        let (model, name) = (self.setting("model")?, &self.name);
        ensure!(
            model == MODEL_ID,
            "{name}: the index holds vectors of another model ({model}; this evmgate has {MODEL_ID}): run \
             `evmgate index re-embed --index {name}`"
        );
        Ok(())
    }

    fn transaction<T>(&mut self, access: Access, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.store.begin(access)?;
        let result = work(self);
        let ended = self.store.run(if result.is_ok() { "COMMIT" } else { "ROLLBACK" }, &[]);
        result.and_then(|value| ended.map(|_| value))
    }

    /// Stores each entry whole or not at all, in place of what was at its place. Returns how many codes are new.
    pub fn add(&mut self, entries: &[Entry]) -> Result<usize> {
        let mut new = 0;
        for batch in entries.chunks(self.store.entries_per_transaction()) {
            self.transaction(Access::Shared, |index| {
                index.check_model()?;
                batch.iter().try_for_each(|entry| index.add_entry(entry).map(|is_new| new += usize::from(is_new)))
            })?;
        }
        Ok(new)
    }

    fn add_entry(&mut self, Entry { place, code_hash, code, units }: &Entry) -> Result<bool> {
        let sql = "INSERT INTO evmgate_codes (hash, code) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id";
        let is_new = !self.store.run(sql, &[code_hash[..].into(), code[..].into()])?.is_empty();
        let id = self.store.number("SELECT id FROM evmgate_codes WHERE hash = $1", &[code_hash[..].into()])?;
        if is_new {
            self.add_units(id, units)?;
        }
        for unit in units.iter().filter(|unit| !is_new && !unit.name.is_empty()) {
            let sql =
                format!("UPDATE {} SET name = $1 WHERE code = $2 AND selector = $3 AND name = ''", unit.space.units());
            self.store.run(&sql, &[unit.name.as_str().into(), id.into(), i64::from(unit.selector).into()])?;
        }
        let sql = "INSERT INTO evmgate_places (source, contract, chain, code) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (source, contract) DO UPDATE SET code = excluded.code";
        let Place { source, contract, chain } = place;
        self.store
            .run(sql, &[source.as_str().into(), contract.as_str().into(), chain.cast_signed().into(), id.into()])?;
        Ok(is_new)
    }

    fn add_units(&mut self, code: i64, units: &[Unit]) -> Result<()> {
        // Writers that take their rows in one order cannot deadlock.
        let mut units: Vec<&Unit> = units.iter().collect();
        units.sort_by_key(|unit| (unit.space == Space::Contracts, unit.vector));
        for Unit { space, selector, name, vector } in units {
            let vector = self.store.add_vector(*space, vector)?;
            let sql = format!(
                "INSERT INTO {} (code, selector, name, vector) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (code, selector) DO UPDATE SET vector = excluded.vector",
                space.units()
            );
            self.store.run(&sql, &[code.into(), i64::from(*selector).into(), name.as_str().into(), vector.into()])?;
        }
        Ok(())
    }

    /// Makes what was added quick to search. It can be found without this.
    pub fn settle(&mut self) -> Result<()> {
        self.store.settle()
    }

    pub fn list(&mut self) -> Result<Vec<Listed>> {
        let sql = "SELECT source, contract, chain, hash, (SELECT count(*) FROM evmgate_functions f WHERE f.code = c.id)
                   FROM evmgate_places p JOIN evmgate_codes c ON c.id = p.code";
        let rows = self.store.run(sql, &[])?;
        let listed = |row: &store::Row| Listed {
            place: search::place(row),
            code_hash: row[3].bytes().to_vec(),
            functions: row[4].number().cast_unsigned(),
        };
        let mut all: Vec<Listed> = rows.iter().map(listed).collect();
        all.sort_by(|a, b| (&a.place.source, &a.place.contract).cmp(&(&b.place.source, &b.place.contract)));
        Ok(all)
    }

    /// The names of the contracts that are stored for a source.
    pub fn contracts_of(&mut self, source: &str) -> Result<Vec<String>> {
        let rows = self.store.run("SELECT contract FROM evmgate_places WHERE source = $1", &[source.into()])?;
        Ok(rows.iter().map(|row| row[0].text().to_owned()).collect())
    }

    /// Removes these places, and the code that is then nowhere.
    pub fn remove(&mut self, places: &[Place]) -> Result<()> {
        self.transaction(Access::Exclusive, |index| {
            for Place { source, contract, .. } in places {
                let sql = "DELETE FROM evmgate_places WHERE source = $1 AND contract = $2";
                index.store.run(sql, &[source.as_str().into(), contract.as_str().into()])?;
            }
            index.delete_unused()
        })?;
        self.settle()
    }

    fn delete_unused(&mut self) -> Result<()> {
        let mut delete = |table: &str, key: &str, user: &str, reference: &str| {
            let sql = format!(
                "DELETE FROM {table} WHERE NOT EXISTS (SELECT 1 FROM {user} u WHERE u.{reference} = {table}.{key})"
            );
            self.store.run(&sql, &[]).map(drop)
        };
        for space in Space::ALL {
            delete(space.units(), "code", "evmgate_places", "code")?;
            delete(space.vectors(), "id", space.units(), "vector")?;
        }
        delete("evmgate_codes", "id", "evmgate_places", "code")
    }

    /// What `Entry::code` held, for a `Match::code`.
    pub fn code(&mut self, id: i64) -> Result<Vec<u8>> {
        let rows = self.store.run("SELECT code FROM evmgate_codes WHERE id = $1", &[id.into()])?;
        let Some(row) = rows.first() else { bail!("{}: the code was removed during the search", self.name) };
        Ok(row[0].bytes().to_vec())
    }

    /// Replaces every vector with what `embed` makes of the stored codes, and returns how many codes there are.
    pub fn re_embed(&mut self, embed: impl Fn(&[&[u8]]) -> Result<Vec<Vec<Unit>>>) -> Result<usize> {
        let set_model = "UPDATE evmgate_settings SET value = $1 WHERE key = 'model'";
        self.transaction(Access::Exclusive, |index| index.store.run(set_model, &[BETWEEN_MODELS.into()]))?;
        let (mut last, mut count) = (0, 0);
        loop {
            let sql = "SELECT id, code FROM evmgate_codes WHERE id > $1 ORDER BY id LIMIT 256";
            let rows = self.store.run(sql, &[last.into()])?;
            let Some(final_row) = rows.last() else { break };
            let units = embed(&rows.iter().map(|row| row[1].bytes()).collect::<Vec<_>>())?;
            self.transaction(Access::Exclusive, |index| {
                rows.iter().zip(&units).try_for_each(|(row, units)| index.add_units(row[0].number(), units))
            })?;
            (last, count) = (final_row[0].number(), count + rows.len());
        }
        self.transaction(Access::Exclusive, |index| {
            index.delete_unused()?;
            index.store.run(set_model, &[MODEL_ID.into()])
        })?;
        self.settle().map(|()| count)
    }
}
