import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters

from sameas.api.review.questions import questions
from sameas.mcp.server import build_server
from tests.support import Project, command


@pytest.fixture
def store(tmp_path):
    project = Project(tmp_path)
    project.ingest(
        a="[Halden|org] uses [Kafka|tech]. [Halden|org] uses [Redis|tech].",
        b="[Kafka|tech] uses [ZooKeeper|tech]. [Northwind|org] brews coffee.",
    )
    return project.store


def call(server, tool, **arguments):
    async def session():
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(session())


@pytest.fixture
def read(store):
    return lambda tool, **given: call(build_server(store), tool, **given).structured_content


def test_an_assistant_reads_the_graph(read):
    assert read("search", query="coffee")["passages"][0]["document"] == "docs/b.md"
    assert read("lookup", name="HALDEN", type="company")["entity"]["name"] == "Halden"
    assert read("lookup", name="Zanzibar") == {"entity": None}
    assert len(read("show", entity="Halden")["relations"]) == 2
    near = read("neighbours", entity="Halden", depth=2, limit=1)
    assert (len(near["neighbours"]), near["more_neighbours"]) == (1, 2)
    hops = read("path", start="Halden", end="ZooKeeper")["hops"]
    assert [hop["target"]["name"] for hop in hops] == ["Kafka", "ZooKeeper"]


@pytest.mark.parametrize(
    "tool", [{"tool": "search", "query": "coffee"}, {"tool": "show", "entity": "Kafka"}]
)
def test_an_assistant_is_told_of_a_misspelt_filter(store, tool):
    refusal = call(build_server(store), **tool, filter={"source": "dcos"})
    assert 'Did you mean {"source":"docs"}?' in refusal.content[0].text


def test_an_assistant_finds_entities_and_reads_documents_under_a_filter(read):
    only_a = {"filter": {"path": "a.md"}}
    assert read("entities", text="zoo")["entities"][0]["name"] == "ZooKeeper"
    assert read("entities", text="zoo", **only_a)["entities"] == []
    assert read("search", query="coffee", **only_a)["passages"] == []
    assert read("lookup", name="North")["suggestions"][0]["name"] == "Northwind"
    assert read("lookup", name="North", **only_a) == {"entity": None}
    assert [each["id"] for each in read("documents", **only_a)["documents"]] == ["docs/a.md"]
    assert read("document", id="b.md")["text"].endswith("brews coffee.")
    assert call(build_server(store), "document", id="b.md", **only_a).is_error
    assert call(build_server(store), "merge", survivor="Kafka", other="Redis").is_error


@pytest.mark.slow
def test_an_assistant_searches_by_meaning(store):
    found = call(build_server(store), "search", query="espresso beverage", dense=True)
    assert found.structured_content["passages"][0]["document"] == "docs/b.md"


def test_a_proposal_becomes_a_question_and_merges_nothing(store):
    proposal = {"left": "Halden", "right": "Northwind", "reason": "It was renamed."}
    answers = [call(build_server(store), "propose_merge", **proposal) for _ in range(2)]
    assert [answer.structured_content["asked"] for answer in answers] == [True, False]
    assert not store.explain("Halden", "Northwind").same
    first = questions(store, floor=1)[0]
    assert {first.left.name, first.right.name} == {"Halden", "Northwind"}
    assert "It was renamed." in " ".join(first.reasons)


def test_a_refusal_reaches_the_assistant_with_its_fix(store):
    result = call(build_server(store), "show", entity="Hald")
    assert result.is_error
    assert "Did you mean" in result.content[0].text


@pytest.mark.slow
def test_the_command_serves_no_tool_that_decides(store):
    async def session():
        arguments = ["-m", "sameas", "mcp", "--store", store.name]
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            return (await client.list_tools()).tools, await client.call_tool(
                "lookup", {"name": "kafka"}
            )

    tools, found = asyncio.run(session())
    assert [t.name for t in tools if not t.annotations.read_only_hint] == ["propose_merge"]
    assert len(tools) == 9
    assert found.structured_content["entity"]["name"] == "Kafka"


def test_a_missing_store_is_refused_at_the_start(tmp_path):
    done = command("mcp", cwd=tmp_path, input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert "There is no store" in done.stderr
