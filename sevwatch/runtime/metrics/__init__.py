"""What Prometheus is told. All of it is read from the store, so every replica says the same."""
