"""Bounds on input, set well above real use. docs/limits.md lists them."""

from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location

MB = 2**20

YAML_BYTES = 2 * MB
YAML_NODES = 100_000
NESTING = 50
LOCK_BYTES = 100 * MB
REPORT_BYTES = 200 * MB
REPORT_CHARACTERS = 5_000_000
LATEX_EXPANSIONS = 100_000
HTML_TAGS = 1_000_000
PAGES = 2_000
TABLE_SPAN = 200
TABLE_CELLS = 1_000_000
UNZIPPED_BYTES = 2048 * MB
# A gzipped or zipped table may grow to this size, or by this factor, whichever is more.
UNZIPPED_FREE_BYTES = 64 * MB
UNZIPPED_RATIO = 200
UNZIPPED_XML_BYTES = 256 * MB
ZIP_MEMBERS = 100_000
WHOLE_FILE_BYTES = 1024 * MB
LINE_BYTES = 4 * MB
COLUMNS = 100_000
SHEET_CELLS = 50_000_000
TRIES = 50_000_000
VALUES = 500_000_000
CLASSES = 50_000
SETS = 10_000
WILDCARDS = 4
FOLDER_DEPTH = 100
CLASS_NAMES_BYTES = 1 * MB
GUESSED_BYTES = 20 * MB
GUESSED_TABLES = 500
GUESSED_TEXTS = 300
GUESSED_RUNS = 2_000
GUESSED_REPORTS = 30
GUESSED_PDFS = 4
PROJECT_FILES = 200_000
NUMBERED_FILES = 600
LOG_BYTES = 20 * MB
LOG_ENTRIES = 500_000
LOG_DATABASE_BYTES = 200 * MB
LOG_ROWS = 2_000
LOG_SEARCH_MISSES = 50
LOGS = 1_000
LOG_SEARCH_FILES = 5_000
LOG_SEARCH_BYTES = 50 * MB
HISTORY_COMMITS = 100
HISTORY_VERSIONS = 20
HISTORY_BYTES = 50 * MB


def enforce(
    amount: int,
    limit: int,
    what: str,
    path: str,
    help: str = "Check that this is the right file, or split it.",
) -> None:
    if amount > limit:
        raise AuditError(f"too many {what}: the limit is {limit:,}", Location(path), help)
