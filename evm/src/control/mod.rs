//! Control flow: entry points, and for each a graph in which every calling context has its own copy of a block.

mod callees;
mod dispatch;
mod explore;
mod labels;
mod order;

pub use callees::Summary;
pub use dispatch::{Entry, entries};
pub use explore::{Exit, Graph, Inlining, explore};
pub use order::{Order, order};
