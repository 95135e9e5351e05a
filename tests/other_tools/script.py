"""The documents that LightRAG indexes in the tests, and the models that it uses."""

import re
from zlib import crc32

DIMENSIONS = 64

# Entities are (name, type, description), and relations (source, target, keywords, description).
DOCUMENTS = {
    "report": [
        ("Halden Robotics", "organization", "Builds warehouse robots."),
        ("Mira Okafor", "person", "Founded a robot maker."),
        ("Oslo", "location", "The capital of Norway."),
        ("Mira Okafor", "Halden Robotics", "founder", "She founded it."),
        ("Halden Robotics", "Oslo", "seat", "It is based there."),
    ],
    "news": [
        ("HALDEN ROBOTICS", "concept", "Raised ten million."),
        ("halden-robotics", "UNKNOWN", "The firm's handle."),
        ("Mira Okafor", "person", "Spoke to investors."),
        ("Northwind Capital", "organization", "An investor."),
        ("HALDEN ROBOTICS", "Mira Okafor", "leader", "She leads it."),
        ("Northwind Capital", "HALDEN ROBOTICS", "funding", "It led the round."),
        ("halden-robotics", "HALDEN ROBOTICS", "handle", "The handle of the firm."),
    ],
}


def embedding(text, salt=""):
    vector = [0.01] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()):
        vector[crc32(f"{word[::-1] if salt else word}{salt}".encode()) % DIMENSIONS] += 1
    return vector
