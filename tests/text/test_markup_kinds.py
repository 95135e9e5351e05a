"""reStructuredText, AsciiDoc, MDX and notebooks."""

import json

import pytest
from docutils.parsers.rst import directives, roles

from sameas.core.errors import Skipped, Unreadable
from sameas.text.reading import read

MERGED = "| Team | Service |\n| Payments | Ledger |\n| Payments | Invoicer |"
GRID = """\
+----------+----------+
| Team     | Service  |
+==========+==========+
| Payments | Ledger   |
|          +----------+
|          | Invoicer |
+----------+----------+
"""


def text_of(source, kind):
    return read(source.encode(), kind).text


def links_of(source, kind):
    content = read(source.encode(), kind)
    return {content.text[k.span.start : k.span.end]: k.target for k in content.hyperlinks}


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("====\nPlan\n====\n\nGoal\n----\n\n**Ida**\n*Roe*", "# Plan\n\n## Goal\n\nIda Roe"),
        ("Runbook\n=====\n\nRun ``a<b``.", "# Runbook\n\nRun `a<b`."),
        ("Run::\n\n  if a:\n      b", "Run:\n\n```\nif a:\n    b\n```"),
        (".. code-block:: sh\n   :linenos:\n\n   ls *", "```\nls *\n```"),
        (".. code:: sh\n   ls *", "```\nls *\n```"),
        (GRID, MERGED),
        (".. list-table::\n\n   * - a\n     - b", "| a | b |"),
        ('.. csv-table::\n\n   a, "b, c"', "| a | b, c |"),
        (".. role:: strike\n\nOn :strike:`Oracle` Postgres.", "On Postgres."),
        (".. role:: gone\n   :class: strike\n\nOn :gone:`Oracle` Postgres.", "On Postgres."),
        (".. rst-class:: strike\n\nOracle.\n\n.. container:: del\n\n   Db2.\n\nRedis.", "Redis."),
        (".. only:: html\n\n   Plan\n   ====\n\n   Ida", "# Plan\n\nIda"),
        ("|s| Oracle |e| Redis\n\n.. |s| raw:: html\n\n   <s>\n\n.. |e| raw:: html\n\n   </s>",
         "Redis"),
        (":class:`~pay.Ledger`, :ref:`the plan <p>`, :rfc:`822`", "`Ledger`, the plan, RFC 822"),
        (".. todo:: Ask **Ida**.\n\n   Then Bo.", "Ask Ida.\n\nThen Bo."),
        (".. class:: Strike(deleted)\n\n   Stops.", "`Strike(deleted)`\n\nStops."),
        (".. function:: pay(*args)\n   :async:\n\n   Pays.", "`pay(*args)`\n\nPays."),
        (".. figure:: a.png\n   :scale: 50\n\n   The Oslo office.", "The Oslo office."),
        ("|logo| |firm|\n\n.. |logo| image:: a.png\n.. |firm| replace:: Acme", "Acme"),
        ("As of |now|.\n\n.. |now| date::", "As of ."),
        (":Owner: Ida Roe\n:orphan:\n\n.. A comment.", "Owner: Ida Roe"),
        ("Acme [#]_ won.\n\n.. [#] In May.", "Acme won.\n\nIn May."),
        ("A *stray mark, and |nothing|.", "A *stray mark, and |nothing|."),
        ("+---+\n| Ida |\n+---+", "```\n+---+\n| Ida |\n+---+\n```"),
    ],
)  # fmt: skip
def test_restructuredtext(source, text):
    assert text_of(source, "rst") == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("= Plan\n\n[#goal]\n== Goal ==\n\n*Ida*\n__Ro__e", "# Plan\n\n## Goal\n\nIda Roe"),
        ("Plan\n====\n\nGoal\n----\nRun `a<b`.", "# Plan\n\n## Goal\n\nRun `a<b`."),
        ("[source,sh]\n----\n// *a*\n  b # <1>\n----\n<1> Why.",
         "```\n// *a*\n  b\n```\n\n1. Why."),
        ("Run:\n\n  ls *a*", "Run:\n\n```\nls *a*\n```"),
        ("|===\n|Team |Service\n\n.2+|Payments\n|Ledger\n|Invoicer\n|===", MERGED),
        ('[cols="1,2*"]\n|===\n|a\n2+|b\n2*|c\\|\nm|d\n|===', "| a | b |\n| c\\| | c\\| | `d` |"),
        ('[cols="1,.^s",title=strike]\n|===\n|a |b\n|===', "| a | b |"),
        (',===\na,"b, c"\n,===', "| a | b, c |"),
        ("On [.line-through]#Oracle# Postgres.", "On Postgres."),
        ("[.line-through]\nOracle.\n\nPostgres.", "Postgres."),
        (".Old\n[role=line-through]\n====\nOracle.\n====\nPostgres.", "Postgres."),
        (f"[.line-through]#{'Oracle. ' * 200}Db2.# Postgres.", "Postgres."),
        ("[quote, Ana del Rio, U.S. Mail]\nYes.", "Yes.\n\nAna del Rio, U.S. Mail"),
        (":firm: Acme\n:full: {firm} Ltd\n\n{full}, {x}, \\{firm}", "Acme Ltd, {x}, {firm}"),
        (":a:\nifdef::a[]\nA\nifdef::b[]\nB\nendif::[]\nendif::[]\nifndef::b[C]", "A C"),
        ("// a\n////\nb\n////\n[comment]\nc\n\nimage::d.png[D]\n\nE image:f.png[F]", "E"),
        ("NOTE: Ask Ida.\n\n.Why\n====\nBo left.\n====", "Ask Ida.\n\nWhy\n\nBo left."),
        ("* a\n  b\n** c\n\nOwner::\n\n  Ida Roe", "- a b\n- c\n- Owner: Ida Roe"),
        ("[%hardbreaks]\nIda Roe\nBo Vik\n\nOslo +\nBergen", "Ida Roe\nBo Vik\n\nOslo\nBergen"),
        ("Acme.footnote:[In May.] Then.", "Acme. Then.\n\nIn May."),
        ("C++ and C++, C# and F#, a_b_c, +*x*+, 2 * 3 * 4",
         "C++ and C++, C# and F#, a_b_c, *x*, 2 * 3 * 4"),
        ('"`Acme`" &amp; Co &copy; R&D <b>', '"Acme" & Co © R&D <b>'),
    ],
)  # fmt: skip
def test_asciidoc(source, text):
    assert text_of(source, "asciidoc") == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("import {\n  Tab,\n\n  Tabs } from 'ui'\nexport const a = '{'\n\n# Plan {#plan}",
         "# Plan"),
        ("They\nexport fish.", "They\nexport fish."),
        ("A{/* Bo's } */} {props.x}{' '}b \\{c}", "A b {c}"),
        ('<Tabs>\n  <Tab label="Linux" on={() => a > b}>\n        **Ida** Roe\n  </Tab>\n</Tabs>',
         "Linux\n\nIda Roe"),
        ("<Tab>\n    ```js\n    import a from 'a'\n    if (<B />) {\n      c\n    ```\n</Tab>",
         "```\nimport a from 'a'\nif (<B />) {\n  c\n```"),
        ("Use `<Tab>` or `{a}`, if a <b or 1 < 2.", "Use `<Tab>` or `{a}`, if a <b or 1 < 2."),
        ("On ~~Oracle~~ <del>Db2</del> <Badge>Postgres</Badge>.", "On Postgres."),
        ("<table>\n<tr><th>Team</th><th>Service</th></tr>\n<tr><td rowSpan={2}>Payments</td>"
         "<td>Ledger</td></tr>\n<tr><td>Invoicer</td></tr>\n</table>", MERGED),
        ('<div style={{a: 1}}>\n**Ida** <iframe src="a" /> Roe\n</div>', "Ida Roe"),
        ("<b style={{top: 0, textDecoration: 'line-through'}}>Oracle</b> Redis", "Redis"),
        ('<b className="line-through">Oracle</b> <!-- { --> Redis', "Redis"),
        (":::note[Why]\nBo left.\n:::", "Why\n\nBo left."),
    ],
)  # fmt: skip
def test_mdx(source, text):
    assert text_of(source, "mdx") == text


def test_an_asciidoc_header_gives_metadata():
    source = "---\ntags: [a]\n---\n= Plan\nIda Roe\nv1.0\n:status: Open\n:toc:\n\nIt is {status}."
    content = read(source.encode(), "asciidoc")
    assert (content.title, content.text) == ("Plan", "# Plan\n\nIda Roe\n\nv1.0\n\nIt is Open.")
    assert content.metadata == {"status": "Open", "tags": "a"}
    dated = read(b"= Plan\nIda Roe\nv1.0, May 2, 2024: Draft\n\nHi", "asciidoc")
    assert dated.metadata == {"revdate": "2024-05-02"}


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("markdown", "<!-- Licence: MIT -->\r\n<!--\nlint\n-->\n---\nteam: core\n---\nHi"),
        ("mdx", "<!-- Licence: MIT -->\n---yaml\nteam: core\n---\nHi"),
        ("html", "---\r\nteam: core\r\n---\r\n<p>Hi</p>"),
    ],
)
def test_front_matter_under_a_comment_or_above_html(kind, source):
    content = read(source.encode(), kind)
    assert (content.text, content.metadata) == ("Hi", {"team": "core"})


@pytest.mark.parametrize(
    ("source", "metadata"),
    [
        (":team: core\n:orphan:\n\nPlan\n====\n\nHi", {"team": "core"}),
        (".. _plan:\n\nPlan\n====\n\n:Team: *core*\n\nHi", {"Team": "core"}),
        ("Plan\n====\n\nHi\n\n:team: core", {}),
        ("Plan\n====\n\nPart\n----\n\n:team: core", {}),
    ],
)
def test_only_the_opening_fields_of_restructured_text_are_metadata(source, metadata):
    assert read(source.encode(), "rst").metadata == metadata


def test_mdx_has_front_matter():
    content = read(b"---\ntitle: Plan\nby: {name: Ida}\n---\nimport A from 'a'\n\nHi", "mdx")
    assert (content.text, content.metadata) == ("Hi", {"title": "Plan", "by.name": "Ida"})


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("rst", "`Acme <https://a.example>`_, :doc:`Bo <bo>`"),
        ("rst", "Acme_, `Bo`__\n\n.. _Acme: https://a.example\n__ bo"),
        ("asciidoc", ":u: https://a.example\n\n{u}[Acme^], xref:bo[*Bo*]"),
        ("mdx", '[Acme](https://a.example), <Link to="bo">Bo</Link>'),
        ("mdx", '<Card title="Acme" href="https://a.example" />\n<Card title="Bo" href="bo" />'),
    ],
)
def test_links_are_kept(kind, source):
    assert links_of(source, kind) == {"Acme": "https://a.example", "Bo": "bo"}


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("rst", ".. include:: {}"),
        ("rst", ".. literalinclude:: {}"),
        ("rst", ".. raw:: html\n   :file: {}"),
        ("rst", ".. csv-table::\n   :file: {}"),
        ("rst", ".. image:: {}\n   :loading: embed"),
        ("asciidoc", "include::{}[]"),
        ("asciidoc", "----\ninclude::{}[]\n----"),
        ("mdx", "import Other from '{}'\n\n<Other />"),
    ],
)
def test_no_other_file_is_read(tmp_path, monkeypatch, kind, source):
    (tmp_path / "other.txt").write_text("Elsewhere")
    (tmp_path / "docutils.conf").write_text("[general]\nfile_insertion_enabled: yes")
    monkeypatch.chdir(tmp_path)
    assert text_of(f"Here\n\n{source.format(tmp_path / 'other.txt')}", kind) == "Here"


def test_docutils_is_left_as_it_was():
    before = directives.directive, roles.role
    read(b".. role:: firm(literal)\n.. default-role:: firm\n\n`Acme`", "rst")
    assert text_of("`Acme` :firm:`Bo`", "rst") == "Acme Bo"
    assert (directives.directive, roles.role) == before


def test_a_substitution_that_doubles_is_left_unexpanded():
    steps = "".join(f".. |a{n + 1}| replace:: |a{n}| |a{n}|\n" for n in range(40))
    assert len(text_of(f".. |a0| replace:: Ida Roe\n{steps}\nSee |a40|", "rst")) < 20_000


@pytest.mark.parametrize(
    ("kind", "source", "message"),
    [
        pytest.param("rst", "a\n" * 2_500_001, "limit of 5,000,000", id="long-rst"),
        pytest.param("rst", "a" * 100_001, "a line is over the limit", id="long-line"),
        pytest.param("rst", "*a\n\n" * 1_001, "over 1,000 faults", id="faults"),
        pytest.param("asciidoc", "a\n" * 2_500_001, "limit of 5,000,000", id="long-asciidoc"),
        pytest.param("asciidoc", f":a: {'a' * 4000}\n\n" + "{a}" * 20_000, "limit of 50,000,000",
                     id="repeats"),
        pytest.param("asciidoc", "\n\n".join("=" * n for n in range(4, 110)), "nest over 100",
                     id="deep"),
        pytest.param("mdx", "---\na: b\n---\nA { b\n\nC", "on line 4 is never closed", id="brace"),
        pytest.param("notebook", '{"cells": [', "corrupt", id="cut-off"),
    ],
)  # fmt: skip
def test_refusals_name_their_cause(kind, source, message):
    with pytest.raises(Unreadable, match=message):
        text_of(source, kind)


def notebook(*cells):
    made = [{"cell_type": kind, "metadata": {}, **fields} for kind, fields in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": made})


def test_a_notebook_gives_its_cells_and_not_their_output():
    printed = [{"output_type": "stream", "name": "stdout", "text": ["Printed"]}]
    source = notebook(
        ("raw", {"source": "---\ntitle: Churn\n---"}),
        ("markdown", {"source": ["# Plan\n", "~~Bo~~ [Ida](ida.md) left."]}),
        ("code", {"source": ["# Load\n", "a = '```'"], "outputs": printed}),
        ("code", {"source": [], "outputs": []}),
    )
    assert text_of(source, "notebook") == "# Plan\n\nIda left.\n\n````\n# Load\na = '```'\n````"
    assert links_of(source, "notebook") == {"Ida": "ida.md"}
    assert read(source.encode(), "notebook").title == "Churn"
    with pytest.raises(Skipped):
        text_of(notebook(), "notebook")


def test_a_notebook_of_too_many_cells(monkeypatch):
    monkeypatch.setattr("sameas.text.readers.notebook.MAX_CELLS", 1)
    with pytest.raises(Unreadable, match="limit of 1 cells"):
        text_of(notebook(*[("raw", {"source": "a"})] * 2), "notebook")


def test_a_notebook_of_version_3():
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Plan"], "metadata": {}},
        {"cell_type": "code", "input": ["a = 1"], "language": "python", "outputs": []},
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells}]}
    assert text_of(json.dumps(old), "notebook") == "## Plan\n\n```\na = 1\n```"
