"""Data, training and evaluation for the malicious-contract detector."""
