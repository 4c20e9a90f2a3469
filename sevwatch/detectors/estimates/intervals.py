"""Exact (Clopper-Pearson) bounds on a share. `k` and `n` may be effective, hence fractional, counts."""

ONE_SIDED = 0.05
TWO_SIDED = 0.025
"""The chance left in each tail of a 95% interval."""


def beta_quantile(a: float, b: float, chance: float) -> float:
    # SciPy takes longer to import than a small file takes to check.
    from scipy.special import betaincinv

    return float(betaincinv(a, b, chance))


def lower_bound(k: float, n: float, tail: float = ONE_SIDED) -> float:
    """The least share that `k` of `n` leaves plausible; 0 where there is nothing to go on."""
    return beta_quantile(k, max(n - k, 0) + 1, tail) if k > 0 else 0.0


def upper_bound(k: float, n: float, tail: float = ONE_SIDED) -> float:
    """The greatest share that `k` of `n` leaves plausible; 1 where there is nothing to go on."""
    return beta_quantile(k + 1, n - k, 1 - tail) if k < n else 1.0


def proportion_interval(k: float, n: float) -> tuple[float, float]:
    """The two-sided 95% interval."""
    return lower_bound(k, n, TWO_SIDED), upper_bound(k, n, TWO_SIDED)
