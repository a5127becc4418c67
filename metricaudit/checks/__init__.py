"""One small generator per rule, grouped by family, and the engine that runs them."""
