//! From near vectors to the places that have them.

use anyhow::Result;
use evmgate_clones::embedding::{Vector, cosine};

use crate::store::{Cell, Row};
use crate::{Index, Place, Space};

/// How many vectors to ask the store for, in turn. More are needed where few are on the chain that is searched.
const WIDTHS: [usize; 2] = [32, 1000];
/// Of the places that have one vector, how many are ranked by their contract.
const MOST_TIES: usize = 256;

pub struct Search<'a> {
    pub space: Space,
    pub vector: &'a Vector,
    /// The vector of the contract that asks. Of equal functions, the one in the most similar contract comes first.
    pub contract: &'a Vector,
    pub chain: Option<u64>,
    pub top: usize,
}

impl Search<'_> {
    fn chains(&self) -> [i64; 2] {
        self.chain.map_or([i64::MIN, i64::MAX], |chain| [chain.cast_signed(); 2])
    }
}

pub struct Match {
    pub place: Place,
    pub code: i64,
    pub selector: u32,
    pub name: String,
    /// The cosine.
    pub score: f32,
}

pub fn place(row: &Row) -> Place {
    Place {
        source: row[0].text().to_owned(),
        contract: row[1].text().to_owned(),
        chain: row[2].number().cast_unsigned(),
    }
}

impl Index {
    /// The nearest, best first, with a match for each place.
    pub fn search(&mut self, search: &Search) -> Result<Vec<Match>> {
        for width in WIDTHS.into_iter().filter(|&width| width >= search.top) {
            let nearest = self.store.nearest(search.space, search.vector, width)?;
            let matches = self.expand(search, &nearest)?;
            if matches.len() == search.top {
                return Ok(matches);
            }
        }
        let sql = format!(
            "SELECT id, bytes FROM {} WHERE id IN (SELECT u.vector FROM evmgate_places p JOIN {} u ON u.code = p.code
             WHERE p.chain BETWEEN $1 AND $2)",
            search.space.vectors(),
            search.space.units()
        );
        let all = self.store.run(&sql, &search.chains().map(Cell::from))?;
        self.expand(search, &all)
    }

    fn expand(&mut self, search: &Search, found: &[Row]) -> Result<Vec<Match>> {
        let score = |row: &Row| (cosine(search.vector, &row[1].vector()), row[0].number());
        let mut scored: Vec<_> = found.iter().map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        scored.dedup();
        // A cross join keeps SQLite from starting at the chain.
        let sql = format!(
            "SELECT source, contract, chain, u.code, selector, name, coalesce((SELECT bytes FROM evmgate_contracts c
                 JOIN evmgate_contract_vectors v ON v.id = c.vector WHERE c.code = u.code), '')
             FROM {} u CROSS JOIN evmgate_places p
             WHERE u.vector = $1 AND p.code = u.code AND p.chain BETWEEN $2 AND $3
             ORDER BY u.code, selector, source, contract LIMIT $4",
            search.space.units()
        );
        let ([lowest, highest], mut matches) = (search.chains(), Vec::new());
        let limit = i64::try_from(search.top.max(MOST_TIES)).unwrap_or(i64::MAX);
        for (score, id) in scored {
            let left = search.top - matches.len();
            if left == 0 {
                break;
            }
            let mut rows = self.store.run(&sql, &[id.into(), lowest.into(), highest.into(), limit.into()])?;
            rows.sort_by_cached_key(|row| (cosine(search.contract, &row[6].vector()) * -1e6) as i32);
            matches.extend(rows.iter().take(left).map(|row| Match {
                place: place(row),
                code: row[3].number(),
                selector: row[4].number() as u32,
                name: row[5].text().to_owned(),
                score,
            }));
        }
        Ok(matches)
    }
}
