"""A Model Context Protocol server. An assistant reads the graph, and only a person decides."""
