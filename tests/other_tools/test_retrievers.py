"""The retrievers in the docs, run with the real LangChain and LlamaIndex."""

import re
from pathlib import Path

import pytest

from tests.web.team import filled

pytestmark = pytest.mark.slow

PAGE = Path(__file__).parents[2] / "docs/mcp.md"


@pytest.mark.parametrize("library", ["LangChain", "LlamaIndex"])
def test_the_documented_retriever_gives_the_passages_that_its_filter_shows(
    inside, tmp_path, library
):
    store = filled(tmp_path / "sameas.db", tmp_path)
    code = re.search(rf"### {library}\n+```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
    found = inside(f"retrievers.{library.lower()}", code, tmp_path)

    hits = {hit.document: hit for hit in store.search("Who brews coffee?").passages}
    assert "docs/deal.md" in hits
    assert "docs/deal.md" not in [document for _, _, document, _ in found]
    best = hits["docs/coffee.md"]
    assert found[0][:3] == [best.id, best.text, best.document]
    assert found[0][3] > 0
