"""Thin commands over the stages. Nothing slow is imported before Ctrl-C has an answer."""

import gc
import io
import os
import signal
import sys

FINDINGS, COULD_NOT_AUDIT, INTERRUPTED = 1, 2, 130


def main() -> None:
    # A run is short and makes few cycles, so searching for them is mostly wasted time.
    gc.set_threshold(200_000, 50, 50)
    # NumPy's threads cost more to start than our few matrix products could save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # An exception would not do: in the middle of an import it can come out as an ImportError.
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, _stop)
    from metricaudit.cli.commands import command_line

    app = command_line(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows console cannot show every character that a report can hold.
            stream.reconfigure(errors="backslashreplace")
    gc.freeze()
    try:
        signal.signal(signal.SIGINT, usual)
        app(prog_name="metricaudit")
    except KeyboardInterrupt:
        _stop()
    except Exception:  # Python's own status would be 1, which says that the report is at fault
        import traceback

        traceback.print_exc()
        print("error: this is a fault in metricaudit, so nothing was audited", file=sys.stderr)
        sys.exit(COULD_NOT_AUDIT)
    finally:
        gc.freeze()  # or the exit would search every object once more


def _stop(*_: object) -> None:
    os.write(2, b"Stopped.\n")
    os._exit(INTERRUPTED)
