"""Learning from the past: the override report, suggested rules, backtests and recovery. It is pure."""
