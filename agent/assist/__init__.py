"""The assist agent: one graph over the toolkit, with or without a language model."""
