"""carre's stages as LangChain tools and a retriever. They call no language model."""

from .retriever import ActionRetriever
from .toolkit import RetentionToolkit

__all__ = ["ActionRetriever", "RetentionToolkit"]
