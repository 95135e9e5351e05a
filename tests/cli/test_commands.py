"""The command as a user meets it: output, exit status, and its place in the manual."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import sameas
from sameas.cli import app
from tests.support import command

ROOT = Path(__file__).parents[2]


def commands(group=None, prefix=""):
    for name, found in (group or get_command(app)).commands.items():
        if hasattr(found, "commands"):
            yield from commands(found, f"{name} ")
        else:
            yield prefix + name, found


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    store = tmp_path_factory.mktemp("demo") / "sameas.db"
    options = ["--extractor=rules", "--workers=0", f"--store={store}"]
    assert (
        CliRunner().invoke(app, ["ingest", str(ROOT / "examples/corpus"), *options]).exit_code == 0
    )
    return store


@pytest.fixture
def run(demo, tmp_path, monkeypatch):
    shutil.copy(demo, tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False).stdout

    return run


@pytest.mark.parametrize(
    ("name", "found"), list(commands()), ids=lambda x: x if isinstance(x, str) else ""
)
def test_every_command_has_help_a_store_and_a_line_in_the_manual(name, found):
    manual = "\n".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    options = {option for parameter in found.params for option in parameter.opts if "--" in option}
    assert found.help
    assert f"`{name}" in (ROOT / "docs/commands.md").read_text()
    assert "--store" in options or name.startswith(("evaluate", "tokens "))
    assert "--json" in options or name in ("serve", "mcp")
    assert [option for option in options if option not in manual] == []


def test_the_example_in_the_library_page_runs(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/library.md").read_text()
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], {})
    assert "rate limiter DEPENDS_ON session store" in capsys.readouterr().out
    methods = re.findall(r"`(\w+)`", page.partition("| To | Call |")[2].partition("\n\n")[0])
    assert sorted(methods) == sorted(name for name in vars(sameas.Store) if name[0] != "_")


def test_the_drawing_script_prints_an_entity_with_its_edges(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    edge = {"source": 'The "Kite"', "type": "USES", "target": "Lark"}
    sameas.open().add({"id": "a", "relations": [edge]})
    monkeypatch.setattr("sys.argv", ["draw.py", "Lark"])
    runpy.run_path(str(ROOT / "examples/draw.py"))
    kite, lark = (sameas.open().lookup(edge[end]).id for end in ("source", "target"))
    lines = capsys.readouterr().out.splitlines()
    assert {f'{kite} [label="The \\"Kite\\""]', f'{kite} -> {lark} [label="USES"]'} <= set(lines)


def test_links_in_the_manual_lead_somewhere():
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")):
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in anchors, (page.name, name, anchor)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["status"], "5 documents"),
        (["show", "Session Store"], "JWT decision —AFFECTS→ session store"),
        (["explain", "ISO27001", "ISO 27001"], "equal but for case"),
        (["diff"], "+ corpus/news/council-minutes.txt"),
        (["verify", "--workers=0"], "equals a rebuild"),
        (["export", "out"], "entities.jsonl"),
        (["ledger", "export", "ledger.jsonl"], "entries"),
        (["questions"], "sessions table"),
        (["near-misses", "session store"], "sessions table"),
        (["drift"], "0 differences"),
        (["calibrate"], "too few"),
        (["wishes"], "0 kinds"),
        (["log"], "No verdicts"),
        (["merge", "session store", "sessions table"], "Recorded"),
        (["separate", "Bergen", "Tromsø"], "Recorded"),
        (["split", "session store", "--name", "Session Store"], "Recorded"),
        (["rename", "Bergen", "Bjørgvin"], "Recorded"),
        (["retype", "Bergen", "location"], "Recorded"),
        (["ignore", "Bergen"], "Recorded"),
        (["wish", "Bergen", "Tromsø", "ferry to"], "Recorded"),
        (["retract", "rate-limits.md"], "is retracted"),
        (["purge", "rate-limits.md", "--yes"], "erased"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_each_command_reports_in_words_and_in_json(run, demo, arguments, expected):
    assert expected in run(*arguments)
    shutil.copy(demo, ".")
    assert isinstance(json.loads(run(*arguments, "--json")), dict | list)


def test_questions_have_the_promised_shape(run):
    (question,) = json.loads(run("questions", "--limit=1", "--json"))
    assert question.keys() >= {"left", "right", "score", "reasons"}
    assert question["left"].keys() == question["right"].keys() == {"id", "name", "type"}


def test_review_informs_first_and_merges_nothing_by_default(run):
    printed = run("review", "--document", "rate-limits.md", input="\n" * 9)
    assert printed.index("It connected to") < printed.index("Question 1")
    assert "«sessions table»" in printed
    assert all("set aside" in act["statements"][0] for act in json.loads(run("log", "--json")))
    assert "Question" not in run("review", "--document", "rate-limits.md", input="")


def test_review_merges_undoes_and_takes_the_chosen_name(run):
    run("review", "--document", "rate-limits.md", input="a\nu\n2\nq\n")
    assert json.loads(run("show", "session store", "--json"))["name"] == "sessions table"


def test_review_keeps_the_second_of_two_with_one_name(run):
    Path("a.csv").write_text("name,type\nQuillbase,product\nQuillbase,organisation\n")
    run("resolve", "a.csv", "--store=a.db")
    (question,) = json.loads(run("questions", "--floor=1", "--store=a.db", "--json"))
    run("review", "--floor=1", "--store=a.db", input="2\n\n")
    kept = json.loads(run("show", "Quillbase", "--store=a.db", "--json"))
    assert (kept["id"], kept["type"]) == (question["right"]["id"], question["right"]["type"])


def test_users_text_is_neither_markup_nor_control_codes(run):
    run("rename", "Bergen", "[bold]\x1b[2J Bergen")
    assert run("show", "Bergen").startswith("[bold] [2J Bergen")


def test_exit_status_and_streams(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "good.md").write_text("Brightwater Robotics acquired Kelpworks.")
    (tmp_path / "docs" / "bad.pdf").write_text("not a PDF")
    done = command("ingest", "docs", "--extractor=rules", "--json", cwd=tmp_path)
    report = json.loads(done.stdout)
    assert (done.returncode, report["added"], report["failed"]) == (1, 1, 1)
    for arguments in (["show", "Nobody"], ["purge", "good.md"], ["ingest", "absent"]):
        refused = command(*arguments, cwd=tmp_path, input="")
        assert (refused.returncode, refused.stdout) == (2, "")
        assert refused.stderr.startswith("Error: ")


@pytest.mark.parametrize("extractor", ["rules", "ner", "joint"])
def test_a_run_with_nothing_changed_loads_no_model_and_no_array_library(tmp_path, extractor):
    (tmp_path / "a.md").write_text("Brightwater Robotics acquired Kelpworks.")
    command("ingest", "a.md", "--extractor", extractor, cwd=tmp_path)
    imports = command("ingest", "a.md", cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = set(re.findall(r"\| +(\w+)$", imports, re.MULTILINE))
    assert "sqlalchemy" in loaded
    assert loaded.isdisjoint({"onnxruntime", "numpy", "alembic", "psycopg", "loky"})


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_outside_the_checkout_it_runs_the_main_job(tmp_path, origin):
    def shell(*line):
        return subprocess.run(
            line, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    uv = Path(sys.executable).with_name("uv")
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        shell(uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    shell(uv, "venv", "--quiet", "--python", sys.executable, "env")
    shell(
        uv, "pip", "install", "--quiet", "--python", "env", "-c", ROOT / "constraints.txt", package
    )
    installed = tmp_path / "env/bin/sameas"
    assert json.loads(shell(installed, "ingest", ROOT / "examples/corpus", "--json"))["added"] == 5
    assert "DEPENDS_ON" in shell(installed, "show", "session store")
    if origin == "wheel":
        assert "sessions table" in shell(installed, "questions", "--limit=20")
        refusal = subprocess.run([installed, "serve"], cwd=tmp_path, capture_output=True, text=True)
        assert "[web]" in refusal.stderr


def test_an_argument_that_is_not_text_is_refused(demo):
    done = command("show", "caf\udce9", "--store", demo, cwd=demo.parent)
    assert (done.returncode, "use UTF-8" in done.stderr) == (2, True)


@pytest.mark.parametrize("before", [["--overwrite"], ["--json"], ["-o", "."], ["--name-column=x"]])
def test_resolve_finds_its_source_after_any_option(run, before):
    """A folder is a graph, and `--sheet` is for tables."""
    Path("graph").mkdir()
    result = CliRunner().invoke(app, ["resolve", *before, "graph", "--sheet=1"])
    assert result.exit_code == 2
    assert "No such option: --" in result.output
    assert "another kind of source" in result.output


def test_resolve_asks_for_what_its_kind_of_source_needs(run):
    result = CliRunner().invoke(app, ["resolve", "bolt://"])
    assert (result.exit_code, "Missing option '--label'" in result.output) == (2, True)
