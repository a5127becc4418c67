import os
import re
import zipfile

import pytest

from metricaudit.core.errors import AuditError, MissingFileError, reading_as
from metricaudit.core.file_names import glob_regex
from metricaudit.core.source import Source, decode
from metricaudit.history.git import Repository

FILES = [
    "a.csv",
    "runs/s2.csv",
    "runs/s10.csv",
    "runs/deep/s1.csv",
    "runs/.s3.csv",
    "runs/~$s2.csv",
]
PATTERNS = {
    "a.csv": ["a.csv"],
    "runs\\s2.csv": ["runs/s2.csv"],
    "runs/*.csv": ["runs/s2.csv", "runs/s10.csv"],
    ".\\runs\\s?.csv": ["runs/s2.csv"],
    "runs/s[1-2].csv": ["runs/s2.csv"],
    "runs/s[!2]*.csv": ["runs/s10.csv"],
    "**/s1*.csv": ["runs/deep/s1.csv", "runs/s10.csv"],
    "*/deep/s1.csv": ["runs/deep/s1.csv"],
    "runs/../*.csv": ["a.csv"],
    "*.json": [],
}


@pytest.fixture(params=["disk", "git", "zip"])
def folder(request, project):
    """The same files, each holding its own name, in a folder that is also the root."""
    if request.param == "zip":
        with zipfile.ZipFile("work.zip", "w") as archive:
            for name in [*FILES, "../secret.csv", "/secret.csv", "..\\secret.csv"]:
                archive.writestr(name, name)
        return Source.at("work.zip").unzipped()
    project.write("secret.csv", "secret")
    paths = [project.write(f"work/{name}", name) for name in FILES]
    root = project.folder / "work"
    if request.param == "disk":
        return Source(root, root)
    project.commit("Add files")
    blobs = {path: project.git("hash-object", path).strip() for path in paths}
    for path in paths:
        path.write_text("changed since")
    return Source(root, root, Repository(project.folder, None).snapshot(blobs))


def test_patterns_name_the_same_files_everywhere(folder):
    for pattern, names in PATTERNS.items():
        found = folder.glob(pattern)
        assert [source.name for source in found] == names
        assert [source.read_text(99) for source in found] == names


def test_a_missing_file_gets_a_suggestion(folder):
    with pytest.raises(MissingFileError, match=r"Did you mean `s10\.csv`"):
        folder.child("runs/S10.csv.txt").open()


def test_no_path_leads_out_of_the_root(folder):
    above = folder.path.parent
    for pattern in (
        "../secret.csv",
        "..\\secret.csv",
        "../*.csv",
        "*/../../s*",
        f"{above}/**/*.csv",
    ):
        try:
            found = [source.read_text(99) for source in folder.glob(pattern)]
        except AuditError as error:
            assert "outside" in str(error)
            assert "secret" not in str(error) or "secret" in pattern
        else:
            assert not found
    assert "secret" not in folder.child("../secret.cs").not_found().problems[0].help


@pytest.mark.parametrize("pattern", ["link.csv", "*.csv", "door/secret.csv", "door/*", "*/s*.csv"])
def test_no_link_leads_out_of_the_root(project, pattern):
    secret = project.write("private/secret.csv", "secret")
    root = project.write("work/a.csv", "a").parent
    (root / "link.csv").symlink_to(secret)
    (root / "door").symlink_to(secret.parent)
    with pytest.raises(AuditError, match="outside"):
        Source(root, root).glob(pattern)
    assert "secret" in [source.read_text(99) for source in Source(root).glob(pattern)]


def test_a_link_that_loops_is_not_followed(project):
    project.write("a.csv", "a")
    os.symlink(".", "again")
    assert [source.name for source in Source.at(".").glob("**/*.csv")] == ["a.csv"]


def test_a_pipe_is_no_file(project):
    os.mkfifo("p.csv")
    with pytest.raises(MissingFileError):
        Source.at("p.csv").open()


def test_a_size_limit(project):
    project.write("a.txt", "1234")
    assert Source.at("a.txt").read_text(4) == "1234"
    with pytest.raises(AuditError, match="the limit is 3"):
        Source.at("a.txt").read_text(3)


@pytest.mark.parametrize(
    "text", ["", "é", "F1 0.91 ± 0.02\n", "€,°,µ\n", "café – déjà vu,1\n" * 60]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_comes_back_from_any_usual_encoding(text, encoding):
    assert str(decode(text.encode(encoding), "a.txt")) == text


@pytest.mark.parametrize("text", ['a,b\n"1,200.50",0\n−3,0\n', "猫,😀\n", "charset=cp1252 é"])
def test_valid_utf_8_is_never_taken_for_cp1252(text):
    assert str(decode(text.encode(), "a.txt")) == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (bytes(range(256)), "a.txt: .* or it is not a text file"),
        ("a,b\n精度、再現率".encode("shift_jis"), "a.txt:2: this file's encoding .* 0x90"),
        ("“a”\n\nb ".encode() + b"\xb1", "a.txt:3: this file's encoding .* 0xB1"),
        ("# Results\n".encode("utf-16-le"), "encoding is UTF-16 without a byte order mark"),
        ("结果 F1 is 0.9".encode("utf-16-be"), "encoding is UTF-16 without a byte order mark"),
    ],
)
def test_bytes_that_cannot_be_read_are_explained(data, message):
    with pytest.raises(AuditError, match=message):
        decode(data, "a.txt")


@pytest.mark.parametrize(
    ("pattern", "names"), [p for p in PATTERNS.items() if not re.search(r"\.[/\\]", p[0])]
)
def test_a_pattern_as_a_regular_expression(pattern, names):
    regex = glob_regex(pattern.replace("\\", "/"))
    assert {name for name in FILES[:4] if re.fullmatch(regex, name)} == set(names)


def test_many_stars_do_not_backtrack():
    assert not re.fullmatch(glob_regex("*a" * 40 + "b"), "a" * 250)


def test_a_parsers_panic_blames_the_file_but_ctrl_c_passes():
    with (
        pytest.raises(AuditError, match=r"a\.xlsx: not a readable sheet"),
        reading_as("sheet", "a.xlsx"),
    ):
        raise BaseException("panic")
    with pytest.raises(KeyboardInterrupt), reading_as("sheet", "a.xlsx"):
        raise KeyboardInterrupt
