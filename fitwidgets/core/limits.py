"""The largest inputs accepted. Anything past them is refused before work starts."""

MAX_POINTS = 10_000_000
MAX_DEGREE = 20
MAX_GROUPS = 2_000_000
MAX_USERS = 10**12
MAX_RESAMPLES = 1_000
MAX_RESAMPLED_POINTS = 10_000_000
