"""The chain from a record to a prescription, in which a model only words the answer."""
