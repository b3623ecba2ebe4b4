"""The DR-GCN and TMP models and their training."""
