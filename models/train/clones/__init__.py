"""Trains the function embedding, and builds the catalogue of known bugs."""
