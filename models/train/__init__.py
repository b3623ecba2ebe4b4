"""Makes the data, trains the models and measures the result. Features always come from the evmgate binary."""
