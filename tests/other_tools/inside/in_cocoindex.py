import numpy as np
from cocoindex.ops import entity_resolution

import sameas
from sameas.cocoindex import Resolver, resolve_entities


class ByFirstLetter:
    """Names with one first letter are as close as can be, and all others are far apart."""

    async def embed(self, text):
        return np.eye(128, dtype=np.float32)[ord(text[0].lower())]


def groups(resolved):
    return {name: sorted(members) for name, members in resolved.groups().items()}


async def resolve(store, names, type):
    store, embedder = sameas.open(store), ByFirstLetter()
    resolver, version = Resolver(store, names, type), store.status().version
    bare = await entity_resolution.resolve_entities(
        names,
        embedder=embedder,
        resolve_pair=resolver.resolve_pair,
        is_existing_canonical=resolver.is_existing_canonical,
    )
    read_only = await resolve_entities(store, names, type, embedder=embedder, remember=False)
    assert store.status().version == version
    return {
        "bare": groups(bare),
        "existing": sorted(filter(resolver.is_existing_canonical, names)),
        "read_only": groups(read_only),
        "remembered": groups(await resolve_entities(store, names, type, embedder=embedder)),
    }
