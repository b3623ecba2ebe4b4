//! An index in a folder. SQLite holds all data; the usearch graphs beside it only make searches quick.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use evmgate_clones::embedding::{Vector, cosine};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ToSql};

use crate::Space;
use crate::graph::Graph;
use crate::store::{Access, Cell, Row, Store, schema};
use crate::view::View;

const DATABASE: &str = "index.sqlite";
const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// Saving a graph rewrites all of it, so a large one waits for this many new vectors. Those are searched one by one.
const LONGEST_TAIL: usize = 2000;
const ROWS_PER_READ: i64 = 50_000;

pub struct Folder {
    path: PathBuf,
    database: Connection,
    /// For each space, once it has been searched.
    opened: [Option<Opened>; 2],
}

/// A graph, and the vectors that came after it.
type Opened = (Option<View>, Vec<(i64, Vector)>);

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Survives any damage, and must be quick: the checksum is computed only if the file has been touched.
    Search,
    /// usearch trusts the file that it loads, and crashes on a damaged one: it gets none without the right checksum.
    Update,
}

fn written_at(file: &Path) -> String {
    let time = file.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
    time.unwrap_or_default().as_nanos().to_string()
}

impl Folder {
    pub fn open(path: &Path, create: bool) -> Result<Self> {
        let is_new = !path.join(DATABASE).exists();
        ensure!(create || !is_new, "{}: there is no index here; make one with `evmgate index add`", path.display());
        let connect = || -> Result<Connection> {
            if !path.exists() {
                std::fs::create_dir_all(path)?;
                std::fs::write(path.join(".gitignore"), "*\n")?;
            }
            // SQLite does not wait for a lock while it changes its journal mode.
            let _lock = create.then(|| lock(&path.join("open.lock"))).transpose()?;
            let database = Connection::open(path.join(DATABASE))?;
            database.busy_timeout(LONGEST_WAIT)?;
            database.set_prepared_statement_cache_capacity(32);
            if create {
                database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA cache_size = -65536")?;
            }
            Ok(database)
        };
        let database = connect().with_context(|| format!("{}: cannot open the index", path.display()))?;
        Ok(Self { path: path.to_owned(), database, opened: [None, None] })
    }

    fn graph_file(&self, space: Space) -> PathBuf {
        self.path.join(format!("{}.usearch", space.units().trim_start_matches("evmgate_")))
    }

    /// The graph, and an id up to which it holds every vector. A damaged graph counts as none.
    fn graph(&mut self, space: Space, purpose: Purpose) -> Result<(Option<View>, i64)> {
        // The file is replaced before its row, so it is read after it.
        let rows = self.run("SELECT last FROM graphs WHERE space = $1", &[space.units().into()])?;
        let seals = self.run("SELECT value FROM evmgate_settings WHERE key = $1", &[space.units().into()])?;
        let file = self.graph_file(space);
        let is_sound = |graph: &View| match seals.first().and_then(|row| row[0].text().split_once(' ')) {
            Some((_, time)) if purpose == Purpose::Search && time == written_at(&file) => true,
            Some((checksum, _)) => checksum == graph.checksum().to_string(),
            None => purpose == Purpose::Search,
        };
        let graph = rows.first().and_then(|row| Some((View::open(&file).filter(is_sound)?, row[0].number())));
        Ok(graph.map_or((None, 0), |(graph, last)| (Some(graph), last)))
    }

    fn vectors_after(&mut self, space: Space, last: i64, limit: i64) -> Result<Vec<(i64, Vector)>> {
        let sql = format!("SELECT id, bytes FROM {} WHERE id > $1 ORDER BY id LIMIT $2", space.vectors());
        Ok(self.run(&sql, &[last.into(), limit.into()])?.iter().map(|row| (row[0].number(), row[1].vector())).collect())
    }

    fn settle_space(&mut self, space: Space) -> Result<()> {
        let (graph, mut last) = self.graph(space, Purpose::Update)?;
        let count = |sign: &str| format!("SELECT count(*) FROM {} WHERE id {sign} $1", space.vectors());
        let held = graph.map_or(0, |graph| graph.len());
        let alive = self.number(&count("<="), &[last.into()])? as usize;
        let tail = self.number(&count(">"), &[last.into()])? as usize;
        // Removed vectors stay in the graph until they are half of it.
        let starts_over = held == 0 || held > 2 * alive;
        if !starts_over && tail <= LONGEST_TAIL.min(held / 64) {
            return Ok(());
        }
        let file = self.graph_file(space);
        let (graph, total) = (if starts_over { Graph::new()? } else { Graph::load(&file)? }, alive + tail);
        last = if starts_over { 0 } else { last };
        loop {
            let vectors = self.vectors_after(space, last, ROWS_PER_READ)?;
            let Some(&(id, _)) = vectors.last() else { break };
            graph.add(&vectors, total)?;
            last = id;
        }
        graph.save(&file)?;
        let seal = format!("{} {}", View::open(&file).map_or(0, |graph| graph.checksum()), written_at(&file));
        let sql = "INSERT INTO evmgate_settings VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET value = excluded.value";
        self.run(sql, &[space.units().into(), seal.as_str().into()])?;
        let sql = "INSERT INTO graphs VALUES ($1, $2) ON CONFLICT (space) DO UPDATE SET last = excluded.last";
        self.run(sql, &[space.units().into(), last.into()]).map(drop)
    }
}

/// Held until the file is dropped, or its process ends.
fn lock(path: &Path) -> Result<File> {
    let file = File::create(path)?;
    file.lock()?;
    Ok(file)
}

impl Store for Folder {
    fn run(&mut self, sql: &str, parameters: &[Cell]) -> Result<Vec<Row>> {
        let parameters = parameters.iter().map(|cell| match cell {
            Cell::Number(number) => number as &dyn ToSql,
            Cell::Text(text) => text,
            Cell::Bytes(bytes) => bytes,
        });
        let cell = |value: ValueRef| match value {
            ValueRef::Text(text) => Cell::Text(String::from_utf8_lossy(text).into_owned()),
            ValueRef::Blob(bytes) => bytes.into(),
            other => other.as_i64().unwrap_or_default().into(),
        };
        let rows = self.database.prepare_cached(&sql.replace('$', "?")).and_then(|mut statement| {
            let width = statement.column_count();
            let row = |row: &rusqlite::Row| (0..width).map(|at| row.get_ref(at).map(cell)).collect();
            statement.query_map(rusqlite::params_from_iter(parameters), row)?.collect()
        });
        rows.with_context(|| format!("{}: cannot use the index", self.path.display()))
    }

    fn begin(&mut self, _: Access) -> Result<()> {
        self.opened = [None, None];
        self.run("BEGIN IMMEDIATE", &[]).map(drop)
    }

    fn entries_per_transaction(&self) -> usize {
        256
    }

    fn has_tables(&mut self) -> Result<bool> {
        Ok(self.number("SELECT count(*) FROM sqlite_schema WHERE name = 'evmgate_settings'", &[])? > 0)
    }

    fn create_tables(&mut self) -> Result<()> {
        let graphs = "CREATE TABLE graphs (space TEXT PRIMARY KEY, last BIGINT NOT NULL)";
        Ok(self.database.execute_batch(&(schema("INTEGER PRIMARY KEY AUTOINCREMENT", "BLOB") + graphs))?)
    }

    fn add_vector(&mut self, space: Space, vector: &Vector) -> Result<i64> {
        if let Some(id) = self.vector_id(space, vector)? {
            return Ok(id);
        }
        self.run(&format!("INSERT INTO {} (bytes) VALUES ($1)", space.vectors()), &[vector.into()])?;
        Ok(self.database.last_insert_rowid())
    }

    fn nearest(&mut self, space: Space, vector: &Vector, count: usize) -> Result<Vec<Row>> {
        let (graph, mut tail) = match self.opened[space as usize].take() {
            Some(opened) => opened,
            None => {
                let (graph, last) = self.graph(space, Purpose::Search)?;
                (graph, self.vectors_after(space, last, i64::MAX)?)
            }
        };
        tail.sort_by_cached_key(|(id, other)| ((cosine(vector, other) * -1e7) as i32, *id));
        let mut rows: Vec<Row> = tail.iter().take(count).map(|(id, other)| vec![(*id).into(), other.into()]).collect();
        let sql = format!("SELECT id, bytes FROM {} WHERE id = $1", space.vectors());
        for id in graph.iter().flat_map(|graph| graph.search(vector, count)) {
            rows.append(&mut self.run(&sql, &[id.into()])?);
        }
        self.opened[space as usize] = Some((graph, tail));
        Ok(rows)
    }

    fn settle(&mut self) -> Result<()> {
        self.opened = [None, None];
        let settled = lock(&self.path.join("graphs.lock"))
            .and_then(|_lock| Space::ALL.into_iter().try_for_each(|space| self.settle_space(space)));
        settled.with_context(|| format!("{}: cannot update the search graph", self.path.display()))
    }
}
