//! An index in PostgreSQL, searched with pgvector.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use evmgate_clones::embedding::{DIMENSIONS, Vector};
use postgres::types::{ToSql, Type};
use postgres::{Client, Statement};

use crate::Space;
use crate::connection::Connection;
use crate::graph::{CONNECTIVITY, WIDTH_TO_ADD, WIDTH_TO_SEARCH};
use crate::store::{Access, Cell, Row, Store, schema};

/// "evmgate" in ASCII.
const ADVISORY_LOCK: i64 = 0x0065_766d_6761_7465;
/// A limit, which a million vectors stay under.
const MEMORY_TO_BUILD: &str = "1GB";

pub struct Server {
    client: Client,
    statements: HashMap<String, Statement>,
    name: String,
}

fn literal(vector: &Vector) -> Cell {
    Cell::Text(format!("{vector:?}"))
}

impl Server {
    /// Also returns a name for it that is safe to show.
    pub fn connect(text: &str) -> Result<(Self, String)> {
        let connection = Connection::parse(text).context("the PostgreSQL connection string is not valid")?;
        let name = connection.name();
        let mut client = connection.open().with_context(|| format!("{name}: cannot connect"))?;
        client.batch_execute(&format!("SET hnsw.ef_search = {WIDTH_TO_SEARCH}; SET jit = off"))?;
        Ok((Self { client, statements: HashMap::new(), name: name.clone() }, name))
    }

    fn query(&mut self, sql: &str, parameters: &[Cell]) -> Result<Vec<Row>, postgres::Error> {
        if !self.statements.contains_key(sql) {
            self.statements.insert(sql.to_owned(), self.client.prepare(sql)?);
        }
        let parameters = parameters.iter().map(|cell| match cell {
            Cell::Number(number) => number as &(dyn ToSql + Sync),
            Cell::Text(text) => text,
            Cell::Bytes(bytes) => bytes,
        });
        let cell = |row: &postgres::Row, at: usize| match *row.columns()[at].type_() {
            Type::TEXT => row.try_get(at).map(Cell::Text),
            Type::BYTEA => row.try_get(at).map(Cell::Bytes),
            _ => row.try_get(at).map(Cell::Number),
        };
        let rows = self.client.query(&self.statements[sql], &parameters.collect::<Vec<_>>())?;
        rows.iter().map(|row| (0..row.len()).map(|at| cell(row, at)).collect()).collect()
    }
}

impl Store for Server {
    fn run(&mut self, sql: &str, parameters: &[Cell]) -> Result<Vec<Row>> {
        self.query(sql, parameters).with_context(|| format!("{}: cannot use the index", self.name))
    }

    fn begin(&mut self, access: Access) -> Result<()> {
        let lock = if access == Access::Shared { "pg_advisory_xact_lock_shared" } else { "pg_advisory_xact_lock" };
        let sql = format!("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT {lock}({ADVISORY_LOCK})");
        self.client.batch_execute(&sql).with_context(|| format!("{}: cannot use the index", self.name))
    }

    /// Writers share rows, and with more than one entry each they could take them in different orders.
    fn entries_per_transaction(&self) -> usize {
        1
    }

    fn has_tables(&mut self) -> Result<bool> {
        let sql =
            "SELECT count(*) FROM pg_tables WHERE tablename = 'evmgate_settings' AND schemaname = current_schema()";
        Ok(self.number(sql, &[])? > 0)
    }

    fn create_tables(&mut self) -> Result<()> {
        let extension = self.client.batch_execute("CREATE EXTENSION IF NOT EXISTS vector");
        extension.map_err(|error| {
            let advice = "install pgvector 0.7 or later, and have a superuser run `CREATE EXTENSION vector`";
            anyhow!(error).context(format!("{}: the database lacks pgvector; {advice}", self.name))
        })?;
        let mut sql = schema("BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "BYTEA");
        for vectors in Space::ALL.map(Space::vectors) {
            sql += &format!("ALTER TABLE {vectors} ADD embedding halfvec({DIMENSIONS}) NOT NULL;");
        }
        self.client.batch_execute(&sql).with_context(|| format!("{}: cannot make the index's tables", self.name))
    }

    fn add_vector(&mut self, space: Space, vector: &Vector) -> Result<i64> {
        let sql = format!(
            "INSERT INTO {} (bytes, embedding) VALUES ($1, $2::text::halfvec) ON CONFLICT DO NOTHING RETURNING id",
            space.vectors()
        );
        match self.run(&sql, &[vector.into(), literal(vector)])?.first() {
            Some(row) => Ok(row[0].number()),
            None => self.vector_id(space, vector)?.context("a vector was removed while it was being added"),
        }
    }

    fn nearest(&mut self, space: Space, vector: &Vector, count: usize) -> Result<Vec<Row>> {
        if count > WIDTH_TO_SEARCH {
            self.client.batch_execute(&format!("SET hnsw.ef_search = {count}"))?;
        }
        let sql =
            format!("SELECT id, bytes FROM {} ORDER BY embedding <=> $1::text::halfvec LIMIT {count}", space.vectors());
        self.run(&sql, &[literal(vector)])
    }

    /// A graph is built several times faster from all rows than row by row, so the first `add` leaves it until here.
    fn settle(&mut self) -> Result<()> {
        let lacks_graph = "SELECT count(*) FROM pg_class WHERE oid = to_regclass($1) AND pg_has_role(relowner, 'USAGE')
                           AND to_regclass($1 || '_embedding_idx') IS NULL";
        for vectors in Space::ALL.map(Space::vectors) {
            if self.number(lacks_graph, &[vectors.into()])? == 0 {
                continue;
            }
            // Parallel workers would need that memory shared, which containers seldom allow.
            let sql = format!(
                "SELECT pg_advisory_xact_lock({ADVISORY_LOCK});
                 SET LOCAL maintenance_work_mem = '{MEMORY_TO_BUILD}'; SET LOCAL max_parallel_maintenance_workers = 0;
                 CREATE INDEX IF NOT EXISTS {vectors}_embedding_idx ON {vectors}
                     USING hnsw (embedding halfvec_cosine_ops) WITH (m = {CONNECTIVITY}, ef_construction = {WIDTH_TO_ADD})"
            );
            self.client.batch_execute(&sql).with_context(|| format!("{}: cannot build the search graph", self.name))?;
        }
        Ok(())
    }
}
