"""Which pairs of entities are worth a person's time."""
