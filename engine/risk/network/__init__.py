"""The CF-XAI-DS paper's network. It is trained in PyTorch, and scores in NumPy."""
