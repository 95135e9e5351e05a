import re

import lxml.html
import pytest

import sameas
from tests.matching.records.tables import customers


def report_of(rows, folder, **options):
    resolved = sameas.resolve(rows, report=folder / "report.html", **options)
    return resolved, lxml.html.fromstring((folder / "report.html").read_text("utf-8"))


def figures(page):
    return {term.text: term.getnext().text for term in page.iter("dt")}


def sections_after(page, heading):
    found = page.xpath(f"//section[preceding::h2[1][text()='{heading}']]")
    return [section.text_content() for section in found]


def test_it_shows_roles_weights_scores_and_groups(tmp_path):
    truth = customers(300)
    rows, page = report_of([{k: v for k, v in r.items() if k != "is"} for r in truth], tmp_path)
    ids = [row["entity_id"] for row in rows]
    assert figures(page)["Entities"] == str(len(set(ids)))
    assert 95 < float(figures(page)["Estimated precision"].removesuffix("%")) <= 100
    assert "emaile-mail" in sections_after(page, "Columns")[0]
    (email,) = (text for text in sections_after(page, "Weights") if text.startswith("email"))
    assert re.search(r"equal\d+%\+\d.*different\d+%-\d", email)
    counts = [int(small.text) for small in page.xpath("//*[@class='scores']//small[text()]")]
    assert sum(counts) == len(ids) - len(set(ids)) + int(figures(page)["Doubtful pairs left apart"])
    assert f"{max(map(ids.count, ids))} rows" in sections_after(page, "The largest groups")[0]
    weakest = [
        re.search(r"scores ([\d.]+):", t)[1] for t in sections_after(page, "The weakest groups")
    ]
    assert weakest == sorted(weakest) != []


def test_bare_names_have_scores_and_groups_but_no_fitted_weights(tmp_path):
    _, page = report_of(["Orlund Steel Co", "Orlund Steel Company", "Tarnwick"], tmp_path)
    assert sections_after(page, "Weights") == []
    assert "2 rows" in sections_after(page, "The largest groups")[0]


def test_cells_and_headings_stay_text(tmp_path):
    odd = "<script>alert(1)</script> $rows"
    rows = [{"name": odd, f"{odd} address": f"12 {odd} Street", "id": id} for id in "12"]
    _, page = report_of(rows, tmp_path)
    assert not page.xpath("//script")
    assert odd in sections_after(page, "The largest groups")[0]


def test_it_replaces_only_an_earlier_report(tmp_path):
    for _ in range(2):
        report_of(["Acme"], tmp_path)
    (tmp_path / "mine.html").write_text("<p>Mine")
    with pytest.raises(sameas.SameasError, match="not an earlier output"):
        sameas.resolve(["Acme"], report=tmp_path / "mine.html")
    assert (tmp_path / "mine.html").read_text() == "<p>Mine"
