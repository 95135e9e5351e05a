"""The graph that follows from the evidence and the ledger. Pure: no I/O."""
