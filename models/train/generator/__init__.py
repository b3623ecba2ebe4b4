"""Seeded generators of labelled modern contracts. The labels follow from how each contract is put together."""
