"""What many tests share: a scratch project, and the worked example."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from typer.testing import CliRunner

from metricaudit.cli.commands import command_line

REPOSITORY = Path(__file__).resolve().parent.parent


def table(**columns):
    """CSV text from equally long columns."""
    rows = zip(*columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows))


def confusion_table(tp=40, fn=10, fp=30, tn=920):
    """A binary model whose scores give these counts at a threshold of 0.5."""
    return table(
        y_true=[1] * (tp + fn) + [0] * (fp + tn),
        y_score=[0.6] * tp + [0.01] * fn + [0.6] * fp + [0.01] * tn,
    )


class Project:
    """A folder of files, and the command line run inside it."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
        )
        return path

    def manifest(self, text):
        return self.write("metricaudit.yaml", "version: 1\n" + dedent(text).lstrip("\n"))

    def run(self, *arguments, input=None):
        words = list(map(str, arguments))
        return CliRunner().invoke(command_line(words), words, input, catch_exceptions=False)

    def json(self, *arguments):
        result = self.run(*arguments, "--format", "json")
        assert result.exit_code < 2, result.stderr
        return json.loads(result.stdout)

    def check(self, *arguments):
        return self.json("check", *arguments)

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=True
        ).stdout

    def commit(self, subject):
        if not (self.folder / ".git").exists():
            self.git("init", "--quiet")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", subject)
        return self.git("rev-parse", "HEAD").strip()


def tool(name):
    """The path of an outside program. Without it the test is skipped, except in CI."""
    path = shutil.which(name)
    if path is None:
        assert not os.environ.get("METRICAUDIT_REQUIRE_TOOLS"), f"{name} is not installed"
        pytest.skip(f"{name} is not installed")
    return path


def start_interruptible(*arguments, **options):
    """The command as a process that hears Ctrl-C, even if the test runner ignores it."""
    return subprocess.Popen(
        [sys.executable, "-c", "from metricaudit.cli import main; main()", *arguments],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        **options,
    )
