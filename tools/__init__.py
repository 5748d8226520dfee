"""carre's stages as LangChain tools and a retriever. They call no language model."""

from .retriever import ActionRetriever
from .self_service import SelfServiceToolkit
from .toolkit import RetentionToolkit

__all__ = ["ActionRetriever", "RetentionToolkit", "SelfServiceToolkit"]
