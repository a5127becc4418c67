"""A linter for machine-learning results."""

from importlib import import_module
from typing import TYPE_CHECKING

from metricaudit.core.version import __version__

__all__ = ["AuditError", "__version__", "audit", "save"]

# Imported on first use, so that the command can answer Ctrl-C from its start.
_MODULES = {"AuditError": "core.errors", "audit": "auditing", "save": "saving.save"}

if TYPE_CHECKING:
    from metricaudit.auditing import audit
    from metricaudit.core.errors import AuditError
    from metricaudit.saving.save import save
else:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'metricaudit' has no attribute '{name}'")
        return getattr(import_module(f"metricaudit.{_MODULES[name]}"), name)

    def __dir__():
        return __all__
