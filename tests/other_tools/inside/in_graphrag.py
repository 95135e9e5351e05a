import networkx
from graphrag.data_model.data_reader import DataReader
from graphrag.query import indexer_adapters as adapters
from graphrag_storage.file_storage import FileStorage
from graphrag_storage.tables.parquet_table_provider import ParquetTableProvider


async def load(folder):
    """What GraphRAG's queries start from."""
    reader = DataReader(ParquetTableProvider(FileStorage(base_dir=folder)))
    communities, reports = await reader.communities(), await reader.community_reports()
    entities = adapters.read_indexer_entities(await reader.entities(), communities, None)
    relationships = adapters.read_indexer_relationships(await reader.relationships())
    return {
        "ranks": {entity.title: entity.rank for entity in entities},
        "relationships": len(relationships),
        "degrees": dict(networkx.Graph((r.source, r.target) for r in relationships).degree),
        "text_units": len(adapters.read_indexer_text_units(await reader.text_units())),
        "communities": len(adapters.read_indexer_communities(communities, reports)),
        "reports": len(adapters.read_indexer_reports(reports, communities, None)),
    }


async def read_graphml(file):
    graph = networkx.read_graphml(file)
    return {"nodes": list(graph), "edges": graph.number_of_edges()}
