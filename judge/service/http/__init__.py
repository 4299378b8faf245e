"""What every route relies on: keys, rates, limits, problems and workers."""
