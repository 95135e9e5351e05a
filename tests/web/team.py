"""A small store, and a team's server around it."""

from starlette.testclient import TestClient

import sameas
from sameas.web.guard import Gate
from sameas.web.server import create_app
from sameas.web.tokens import TokenFile
from tests.support import Marked

MARKUP = "<img src=x onerror=alert(1)>"
TEXTS = {
    "queue": ("public", "[Halden|org] uses [Kafka|tech]. [Kafka|tech] uses [ZooKeeper|tech]."),
    "cache": ("public", "[Halden|org] uses [Redis|tech]. It holds the sessions."),
    "coffee": ("public", f"[Northwind|org] brews coffee {MARKUP}."),
    "deal": ("board", "[Halden|org] uses [Nightjar|tech]. The coffee merger is secret."),
}


def filled(location, folder):
    """Its extractor is `rules`, and its folder `docs` has front matter."""
    store = sameas.open(location)
    (folder / "docs").mkdir(parents=True)
    for name, (audience, text) in TEXTS.items():
        date = "2024-06-01" if name == "cache" else "2023-01-15"
        front = f"---\naudience: {audience}\ndate: {date}\n---\n"
        (folder / "docs" / f"{name}.md").write_text(front + text.replace("<", "\\<"))
    store.ingest(folder / "docs", extractor=Marked(name="rules"), workers=0)
    for type in ("place", "org"):
        store.add({"id": type, "entities": [{"name": "Mercury", "type": type}]})
    return store


class Team:
    """Ida may write, and Rex may only read."""

    def __init__(self, folder, **stores):
        self.file = TokenFile(folder / "tokens.toml")
        self.tokens = {"ida": self.file.add("ida", write=True), "rex": self.file.add("rex")}
        self.app = create_app(stores, Gate(8765, self.file))
        self.ida, self.rex = map(self.client, self.tokens.values())
        self.stranger = self.client(None)

    def client(self, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return TestClient(self.app, "http://graph.test", headers=headers, follow_redirects=False)
