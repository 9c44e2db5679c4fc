"""Where a map differs from its catalog, or from its generator's record."""
