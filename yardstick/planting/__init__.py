"""Plants harmful and harmless edits in real functions."""
