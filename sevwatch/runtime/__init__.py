"""A running deployment: its settings, the parts that they call for, its background jobs and its metrics.

This is the one place where the other packages are wired together. Those below it are handed a
`streams.live.Live` or less, and never see a `Deployment` or the whole of the `Settings`. It may touch the
environment, the clock and the store, and starts the threads.
"""
