"""A linter for machine-learning results."""

from metricaudit.auditing import audit
from metricaudit.core.errors import AuditError
from metricaudit.core.version import __version__
from metricaudit.saving.save import save

__all__ = ["AuditError", "__version__", "audit", "save"]
