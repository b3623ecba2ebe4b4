//! What the two stores have in common.

use anyhow::{Context, Result};
use evmgate_clones::embedding::Vector;

use crate::Space;

pub enum Cell {
    Number(i64),
    Text(String),
    Bytes(Vec<u8>),
}

pub type Row = Vec<Cell>;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Adds rows, perhaps beside other writers.
    Shared,
    Exclusive,
}

pub trait Store {
    /// Runs a statement whose parameters are `$1`, `$2` and so on.
    fn run(&mut self, sql: &str, parameters: &[Cell]) -> Result<Vec<Row>>;

    fn begin(&mut self, access: Access) -> Result<()>;

    fn entries_per_transaction(&self) -> usize;

    fn has_tables(&mut self) -> Result<bool>;

    fn create_tables(&mut self) -> Result<()>;

    /// The id of this vector, which is stored if it is new. An id is never used again.
    fn add_vector(&mut self, space: Space, vector: &Vector) -> Result<i64>;

    /// The id and the bytes of about the `count` nearest vectors, in any order.
    fn nearest(&mut self, space: Space, vector: &Vector, count: usize) -> Result<Vec<Row>>;

    fn settle(&mut self) -> Result<()>;

    fn number(&mut self, sql: &str, parameters: &[Cell]) -> Result<i64> {
        Ok(self.run(sql, parameters)?.first().context("the index lacks a row that it needs")?[0].number())
    }

    fn vector_id(&mut self, space: Space, vector: &Vector) -> Result<Option<i64>> {
        let rows = self.run(&format!("SELECT id FROM {} WHERE bytes = $1", space.vectors()), &[vector.into()])?;
        Ok(rows.first().map(|row| row[0].number()))
    }
}

/// `id` is the store's type for a key that counts up, and `bytes` its type for bytes.
pub fn schema(id: &str, bytes: &str) -> String {
    let mut sql = format!(
        "CREATE TABLE evmgate_settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
         CREATE TABLE evmgate_codes (id {id}, hash {bytes} NOT NULL UNIQUE, code {bytes} NOT NULL);
         CREATE TABLE evmgate_places (
             source TEXT NOT NULL, contract TEXT NOT NULL, chain BIGINT NOT NULL, code BIGINT NOT NULL,
             PRIMARY KEY (source, contract));
         CREATE INDEX evmgate_places_by_code ON evmgate_places (code, chain);
         CREATE INDEX evmgate_places_by_chain ON evmgate_places (chain);"
    );
    for (units, vectors) in Space::ALL.map(|space| (space.units(), space.vectors())) {
        sql += &format!(
            "CREATE TABLE {vectors} (id {id}, bytes {bytes} NOT NULL UNIQUE);
             CREATE TABLE {units} (
                 code BIGINT NOT NULL, selector BIGINT NOT NULL, name TEXT NOT NULL, vector BIGINT NOT NULL,
                 PRIMARY KEY (code, selector));
             CREATE INDEX {units}_by_vector ON {units} (vector, code, selector);"
        );
    }
    sql
}

impl Space {
    pub(crate) const ALL: [Self; 2] = [Self::Functions, Self::Contracts];

    pub(crate) fn units(self) -> &'static str {
        ["evmgate_functions", "evmgate_contracts"][self as usize]
    }

    pub(crate) fn vectors(self) -> &'static str {
        ["evmgate_function_vectors", "evmgate_contract_vectors"][self as usize]
    }
}

impl Cell {
    pub fn number(&self) -> i64 {
        if let Self::Number(number) = self { *number } else { 0 }
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn bytes(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self { bytes } else { &[] }
    }

    pub fn vector(&self) -> Vector {
        std::array::from_fn(|at| self.bytes().get(at).map_or(0, |byte| byte.cast_signed()))
    }
}

impl From<i64> for Cell {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&[u8]> for Cell {
    fn from(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.to_owned())
    }
}

impl From<&Vector> for Cell {
    fn from(vector: &Vector) -> Self {
        Self::Bytes(vector.map(i8::cast_unsigned).into())
    }
}
