import json

import pytest

from sameas.core.errors import SameasError
from tests.support import Project, command

POLISH = "Spotkanie w [Łódź] odbyło się w środę, a później pojechaliśmy do Gdańska na żaglówki."


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def put(project, files):
    for name, data in files.items():
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())


def assert_verified(project):
    result = project.store.verify(extractor=project.extractor, workers=0)
    assert (result.identical, result.not_extracted) == (True, {})


def test_patterns_are_kept_and_add_up_until_they_are_cleared(project):
    put(project, {"a.md": "[Ash]", "old/b.md": "[Birch]", "c.txt": "[Cedar]"})
    first = project.ingest({"exclude": ["./old"]})
    assert (set(project.entities()), first.left_out) == ({"Ash", "Cedar"}, 1)
    assert project.ingest().version == project.ingest({"exclude": "./old"}).version == first.version
    assert project.ingest({"exclude": "*.txt"}).file_rules.exclude == ("/old", "*.txt")
    assert set(project.entities()) == {"Ash"}
    project.ingest({"exclude": ["none"], "include": ["*.md"]})
    project.ingest()
    assert set(project.entities()) == {"Ash", "Birch"}


def test_a_file_that_becomes_ignored_leaves_the_graph(project):
    project.ingest(a="[Ash]", b="[Birch]")
    put(project, {".gitignore": "b.md"})
    assert project.ingest().removed == 1
    assert set(project.entities()) == {"Ash"}


def test_a_pattern_that_matches_nothing_is_pointed_out(project, caplog):
    put(project, {"a.md": "[Ash]", "old/b.md": "[Birch]"})
    project.ingest({"exclude": ["docs/old", "b.md"]})
    assert ["docs/old matches nothing" in line for line in caplog.messages] == [True]


def test_a_mapped_suffix_is_kept_keyed_and_verified(project):
    put(
        project,
        {"a.html.erb": "[Ash] <script>[Birch]</script>", "b.erb": "[Elm]", "README": "[Oak]"},
    )
    project.ingest({"read_as": {".html.erb": "text"}})
    assert set(project.entities()) == {"Ash", "Birch"}
    project.ingest({"read_as": ["*.HTML.erb=.htm", "README=txt"]})
    assert project.ingest().extracted == 0
    assert set(project.entities()) == {"Ash", "Oak"}
    assert_verified(project)


def test_faulty_front_matter_is_named_until_it_is_mended(project):
    project.write(a="---\ntags: [a\nteam: core\n---\n[Ash]", b="---\ntitle: A: b\n---\n[Elm]")
    for _ in range(2):  # The second run extracts nothing.
        named = project.ingest().unread_front_matter
        assert named == {"docs/a.md": "it is not valid YAML at line 3"}
    assert project.ingest(a="---\ntags: [a]\nteam: core\n---\n[Ash]").unread_front_matter == {}


def test_a_guessed_encoding_is_named_until_one_is_given(project):
    put(project, {"a.txt": POLISH.encode("cp1250"), "b.txt": "[Zoë]"})
    for _ in range(2):  # The second run extracts nothing.
        assert project.ingest().guessed_encodings == {"docs/a.txt": "cp1250"}
    assert set(project.entities()) == {"Łódź", "Zoë"}
    project.ingest({"encoding": "Latin-1"})
    assert project.ingest().guessed_encodings == {}
    assert set(project.entities()) == {"Łódź".encode("cp1250").decode("latin-1"), "Zoë"}
    assert_verified(project)
    assert project.ingest({"encoding": "none"}).guessed_encodings == {"docs/a.txt": "cp1250"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "polish"}, "not an encoding"),
        ({"exclude": "a\\"}, "not a pattern"),
        ({"include": ""}, "not a pattern"),
        ({"read_as": ".erb"}, "does not map"),
        ({"read_as": {".erb": "ruby"}}, "one of: .*markdown"),
    ],
)
def test_a_wrong_rule_is_refused(project, options, message):
    with pytest.raises(SameasError, match=message):
        project.ingest(options, a="[Ash]")


def test_the_report_shows_a_skipped_runbook_among_many_images(project):
    put(project, {f"images/{n}.{suffix}": "x" for n in range(30) for suffix in ("png", "svg")})
    put(project, {"a.md.erb": POLISH.encode("cp1250"), "runbook.rtf": "x", "tmp/b.md": "x"})
    put(project, {"c.rst.j2": "x", "d.md": "---\nteam:core\n---\nx"})
    ingest = ("ingest", "docs", "--extractor", "rules", "--workers", "0")
    options = ("--exclude", "tmp/", "--read-as", ".md.erb=markdown")
    lines = command(*ingest, *options, cwd=project.root).stdout.splitlines()
    assert [line[:12] for line in lines if "images" in line] == ["  60 images:"]
    assert {
        "  docs/runbook.rtf: .rtf files are not read",
        "  docs/c.rst.j2: templates are not read, unless you give --read-as .rst.j2=rst",
        "  docs/tmp/: matched by --exclude",
        "  docs/a.md.erb: cp1250",
        "  --exclude tmp/",
        "Front matter that gave no fields, so --where cannot find it (1 file)",
        "  docs/d.md: it has no lines of the form `key: value`",
    } <= set(lines)
    report = json.loads(command(*ingest, "--encoding", "cp1250", "--json", cwd=project.root).stdout)
    assert (report["skipped"], report["left_out"], report["guessed_encodings"]) == (63, 1, {})
