"""Made-up support traffic, for `sevwatch demo` and the benchmarks. It writes only to the demo's own store."""
