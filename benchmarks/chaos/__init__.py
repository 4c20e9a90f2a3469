"""The chaos run: a real cluster under faults must end where `sevwatch check` does."""
