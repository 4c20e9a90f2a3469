"""Made-up support traffic, for `sevwatch demo` and the benchmarks."""
