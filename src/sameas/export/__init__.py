"""The graph as files. The bytes depend on the graph alone."""
