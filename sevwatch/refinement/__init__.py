"""Learning from the past: the override report, suggested rules, backtests and recovery. No store, no clock."""
