//! Reads deployed contracts from EVM nodes for evmgate.
