//! The two inference runtimes.
