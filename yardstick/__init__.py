"""Measures the evmgate binary on code that other people wrote. See docs/yardstick.md."""
