"""Other ways to resolve a labelled set, to measure sameas against."""
