import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sameas.core.errors import SameasError
from sameas.text.kinds import kind_of
from sameas.text.limits import MAX_FILE_BYTES
from sameas.text.screening import Screening, screen


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes").mkdir()
    return (tmp_path / "notes").resolve()


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("words")


@pytest.mark.parametrize(
    ("name", "kind"),
    [("a.md", "markdown"), ("x/A.PDF", "pdf"), ("a.b.Htm", "html"), ("a.png", ""), ("md", "")],
)
def test_kind_follows_the_suffix(name, kind):
    assert kind_of(name) == kind


def test_files_are_sorted_by_relative_path(folder):
    write(folder, "z.md", "b/c/d.txt", "a.PDF")
    files = screen(folder, []).files
    assert list(files.items()) == [(key, folder / key) for key in ("a.PDF", "b/c/d.txt", "z.md")]


def test_one_file_is_keyed_by_its_name(folder):
    write(folder, "a.md", "b.md")
    assert screen(folder / "a.md", []) == Screening({"a.md": folder / "a.md"}, {}, {})


def test_all_that_is_skipped_has_its_reason(folder):
    write(
        folder, ".env.txt", ".git/a.md", ".git/b.md", "~$plan.docx", "a.png", "old.doc", "LICENSE"
    )
    write(folder, "s.db", "s.db-wal")
    (folder / "empty.md").touch()
    os.mkfifo(folder / "pipe.txt")
    assert screen(folder, [folder / "s.db", folder / "s.db-wal"]) == Screening(
        files={},
        failed={},
        skipped={
            ".env.txt": "a hidden file",
            ".git/": "a hidden folder",
            "LICENSE": "files without a suffix are not read",
            "a.png": "an image",
            "empty.md": "an empty file",
            "old.doc": ".doc files are not read; save it as .docx",
            "pipe.txt": "not a regular file",
            "s.db": "the store itself",
            "~$plan.docx": "an Office lock file",
        },
    )


def test_links_neither_loop_nor_leak(folder):
    write(folder, "sub/a.md", "../private/b.md")
    links = {
        "inside.md": "sub/a.md",
        "out.md": "../private/b.md",
        "outside": "../private",
        "sub/up": "..",
        "self.md": "self.md",
        "gone.md": "missing.md",
    }
    for name, target in links.items():
        (folder / name).symlink_to(target)
    screening = screen(folder, [])
    assert list(screening.files) == ["inside.md", "sub/a.md"]
    assert screening.skipped == {
        "gone.md": "a link that leads nowhere",
        "out.md": "a link that leads out of the folder",
        "outside": "a link that leads out of the folder",
        "self.md": "a link that leads nowhere",
        "sub/up": "a link to a folder, which is screened under its own path",
    }


def test_the_folder_itself_may_be_a_link(folder):
    write(folder, "a.md")
    (folder.parent / "link").symlink_to(folder)
    assert list(screen(folder.parent / "link", []).files) == ["a.md"]


def test_an_unlistable_folder_fails_alone(folder, monkeypatch):
    write(folder, "a.md", "locked/b.md")
    scandir = os.scandir

    def refuse(path):  # Permission bits do not bind root, who may be running the tests.
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    screening = screen(folder, [])
    assert list(screening.files) == ["a.md"]
    assert screening.failed == {"locked/": "the folder cannot be listed: Permission denied"}
    with pytest.raises(SameasError, match="Permission denied"):
        screen(folder / "locked", [])


def test_a_missing_path_is_refused(folder):
    with pytest.raises(SameasError, match="No such file"):
        screen(folder / "missing", [])


def test_an_oversized_file_fails_unless_its_kind_is_not_read(folder):
    for name in ("big.pdf", "big.mp4"):
        write(folder, name)
        os.truncate(folder / name, MAX_FILE_BYTES + 1)
    screening = screen(folder, [])
    assert "over the limit of 200,000,000 bytes" in screening.failed["big.pdf"]
    assert list(screening.skipped) == ["big.mp4"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_spelled_out(folder):
    write(folder, os.fsdecode(b"caf\xe9.md"), os.fsdecode(b"a.\xff"))
    screening = screen(folder, [])
    assert screening.files["caf\\xe9.md"].read_text() == "words"
    assert json.dumps(screening.skipped, ensure_ascii=False).encode()


def test_no_parser_is_imported_until_a_file_is_read():
    code = "import sys, sameas.text.reading; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"charset_normalizer", "docx", "lxml", "pypdfium2", "yaml"} & set(loaded)
