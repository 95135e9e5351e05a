from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.core.errors import Skipped, Unreadable
from sameas.core.evidence import Content
from sameas.text.kinds import KINDS
from sameas.text.reading import read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["é", "© AAP", "£5", "Zoë met José.", "“São Paulo” – €5", "hi"])
def test_short_text_in_common_encodings(text, encoding):
    assert read(text.encode(encoding), "text").text == text


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_utf8_is_never_mistaken(text):
    assert read(text.encode(), "text").text == text


def test_newlines_and_control_characters():
    assert (
        read(b"\x1b[32mone\x1b[0m\r\ntwo\rthree\x07\x0cfour\n", "text").text
        == "one\ntwo\nthree\nfour\n"
    )


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b" \r\n", "text"),
        (b"\xef\xbb\xbf", "text"),
        (b"---\ntitle: Draft\n---\n", "markdown"),
        (b"<script>go()</script><!-- x -->", "html"),
        (b" ", "html"),
        (b"From: a@example.org\n\n", "eml"),
    ],
)
def test_a_file_without_text_is_skipped(data, kind):
    with pytest.raises(Skipped, match="no text"):
        read(data, kind)


@given(st.binary(), st.sampled_from(sorted(set(KINDS.values()))))
def test_any_bytes_give_storable_text_or_a_reason(data, kind):
    try:
        text = read(data, kind).text
    except (Skipped, Unreadable):
        return
    assert not {0, 13} & set(text.encode())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "---\r\ntitle: Plan\r\nv: 1.10\r\ntags: [a, b]\r\n"
            "by:\r\n  name: Ida\r\n---\r\n\r\n*Hi*  \r\n",
            Content(
                "Hi",
                "Plan",
                {"title": "Plan", "v": "1.10", "tags": "a, b", "by.name": "Ida"},
                lists=("tags",),
            ),
        ),
        ('+++\ntitle = "Plan"\n+++\nHi', Content("Hi", "Plan", {"title": "Plan"})),
        ("\n---\nby: Ida\n...\nHi", Content("Hi", "", {"by": "Ida"})),
        ("---\n---\n# Plan\n", Content("# Plan", "Plan")),
        ("---\na: &a [x, y]\nb: [*a, *a]\n---\nHi", Content("Hi", "", {"a": "x, y"}, lists=("a",))),
        ("---\n\nJust a *rule*.\n\n---\nHi", Content("Just a rule.\n\nHi")),
    ],
    ids=["yaml", "toml", "late", "empty", "aliases", "rule"],
)
def test_front_matter(source, expected):
    assert read(source.encode(), "markdown") == expected


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("title: Outage: day two", 'title: "Outage: day two"'),
        ("title: [WIP] Zoë's plan\nowner: @ida", 'title: "[WIP] Zoë\'s plan"\nowner: "@ida"'),
        ('title: "Kite" goes live', """title: '"Kite" goes live'"""),
        ("title: `kite` 100%\nby:\n - @ida", 'title: "`kite` 100%"\nby: ["@ida"]'),
        ("title:\tPlan\t\nby:\n\tname: Ida\n\tis: a: b",
         "title: Plan\nby: {name: Ida, is: 'a: b'}"),
        ("tags:\n\t- a\n\t-\tb", "tags: [a, b]"),
        ("title: a: b\nmore: |\n  c: d: e\nx: [1,\n 2]",
         "title: 'a: b'\nmore: 'c: d: e'\nx: [1, 2]"),
        ("by: Ida\nby: Ida", "by: Ida"),
    ],
)  # fmt: skip
def test_common_slips_in_front_matter_give_what_the_clean_file_does(typed, clean):
    one, other = (
        read(f"---\n{fields}\nteam: core\n---\nHi".encode(), "markdown")
        for fields in (typed, clean)
    )
    assert one == other
    assert one.metadata["team"] == "core"


@pytest.mark.parametrize("kind", ["markdown", "mdx", "asciidoc"])
@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("---\ntags: [a, b\nteam: secret\n---", "not valid YAML at line 3"),
        ("---\n# Ours\n\nteam: secret\n  by: Ida\n- a\n---", "not valid YAML at line 5"),
        ("---\nteam:secret\n---", "no lines of the form"),
        ("---\nteam: secret\nteam: all\n---", "line 3 gives a key a second value"),
        ("---\nteam: secret\n--", "not closed"),
        ("+++\nby = 1\nteam = secret\n+++", "not valid TOML at line 3"),
    ],
)
def test_faulty_front_matter_says_why_and_stays_in_the_text(kind, source, fault):
    content = read(f"{source}\n\nHi".encode(), kind)
    assert (content.metadata, "secret" in content.text) == ({}, True)
    assert fault in content.unread_front_matter
    assert "secret" not in content.unread_front_matter


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Ida &amp; <b>Bo</b>b", "Ida & Bob"),
        (
            "<h2>The\n<i>plan</i></h2>Use <code>rate limiter</code>.",
            "## The plan\n\nUse `rate limiter`.",
        ),
        ("<p>one\ntwo<p>three<br>four", "one two\n\nthree\nfour"),
        ("<ul><li>Ida<li><p>Bob</p></ul>", "- Ida\n- Bob"),
        (
            "<table><tr><th>Name<th>Role<th>Firm<tr><td><p>Ida<td><td>Acme</table>",
            "| Name | Role | Firm |\n| Ida | | Acme |",
        ),
        ("<table><tr><td><h1>News</h1><p>Hi<td>Bye</table>", "# News\n\nHi\n\nBye"),
        ("<pre><code>if a:\n    b()</code></pre>", "```\nif a:\n    b()\n```"),
        ("<nav>Home</nav><style>p{}</style><p hidden>x</p><i style='display: none'>y</i>Hi", "Hi"),
        ('Ida<b role=doc-pagebreak>12</b> Roe<a epub:type="x noteref">3</a>', "Ida Roe"),
        ("Ash<sup><a href=#n1>1</a></sup> has 5 m<sup>2</sup>", "Ash has 5 m2"),
        ("<div>Cookies</div><main>Hi</main>", "Hi"),
        ("<main></main>Hi", "Hi"),
        ("<html><body>Hi</body></html><p>Bye", "Hi\n\nBye"),
        ("<?xml version='1.0' encoding='latin-1'?><p>Zoë", "Zoë"),
        pytest.param("<div>" * 1500 + "Hi", "Hi", id="deep"),
    ],
)
def test_html(source, text):
    assert read(source.encode(), "html").text == text


def test_html_head():
    page = '<meta charset="shift_jis"><title>東京</title><meta name="Author" content="Ida"><p>大阪'
    assert read(page.encode("shift_jis"), "html") == Content("大阪", "東京", {"author": "Ida"})


def test_html_nested_past_the_parsers_limit_is_refused():
    with pytest.raises(Unreadable, match="nest"):
        read(b"<div>" * 3000 + b"Hi", "html")


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"Subject: =?utf-8?q?Zo=C3=AB?=\r\n\r\nHi\r\nBob", "# Zoë\n\nHi\nBob"),
        (b"Content-Type: text/html\n\n<p>Hi <b>Bob</b>", "Hi Bob"),
        ("To: a@example.org\n\nZoë".encode(), "Zoë"),
        ("Content-Type: text/plain; charset=made-up\n\nZoë".encode(), "Zoë"),
        ("Content-Type: text/plain; charset=koi8-r\n\nМир".encode("koi8-r"), "Мир"),
    ],
)
def test_mail_body(data, text):
    assert read(data, "eml").text == text


def test_mail_with_alternatives_and_a_forward():
    forwarded = EmailMessage()
    forwarded.set_content("Earlier words.")
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Plan", "Ida <ida@example.org>"
    mail.set_content("View this in a browser.")
    mail.add_alternative("<p>The real words.</p>", subtype="html")
    mail.add_attachment(forwarded)
    assert read(bytes(mail), "eml") == Content(
        "# Plan\n\nThe real words.\n\nEarlier words.",
        "Plan",
        {"from": "Ida <ida@example.org>", "subject": "Plan"},
        lists=("from",),
    )


def test_encrypted_mail_is_refused():
    with pytest.raises(Unreadable, match="encrypted"):
        read(b"Subject: x\nContent-Type: multipart/encrypted; boundary=b\n\n--b--", "eml")
