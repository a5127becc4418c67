"""Why a number differs: a usual mistake, another convention, or rounding."""
