"""What was decided, and the entities that follow from it. Pure: no I/O."""
