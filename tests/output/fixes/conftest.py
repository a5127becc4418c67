import pytest

from tests.support import confusion_table


@pytest.fixture
def fixed(project):
    """The bytes of a report after `check` has run on it twice with the given flags."""

    def run(name, content, *flags, more=""):
        project.write("test.csv", confusion_table())
        project.manifest(
            "task: binary\npositive: 1\nthreshold: 0.5\nclasses: {0: legitimate, 1: fraud}\n"
            f"predictions: [{{model: SVM, file: test.csv}}]\nreports: [{name}]\n{more}"
        )
        path = project.write(name, content if isinstance(content, bytes) else content.encode())
        assert project.run("check", *flags).exit_code < 2
        once = path.read_bytes()
        project.run("check", *flags)
        assert path.read_bytes() == once
        return once if isinstance(content, bytes) else once.decode()

    return run
