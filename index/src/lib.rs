//! Stores and searches function embeddings for evmgate.
