"""Made-up support traffic, for `sevwatch demo` and the benchmarks.

It writes the demo's own store, and posts events to the service that it is given.
"""
