import os


def run(code, folder):
    os.chdir(folder)
    exec(code, names := {"__name__": "documented"})
    return names["retriever"], names["found"]


async def langchain(code, folder):
    retriever, found = run(code, folder)
    chain = retriever | (lambda documents: [each.id for each in documents])
    assert await chain.ainvoke("Who brews coffee?") == [each.id for each in found]
    return [[d.id, d.page_content, d.metadata["source"], d.metadata["score"]] for d in found]


async def llamaindex(code, folder):
    retriever, found = run(code, folder)
    assert await retriever.aretrieve("Who brews coffee?") == found
    return [[n.node_id, n.get_content(), n.metadata["source"], n.score] for n in found]
