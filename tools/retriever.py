"""The action documents behind LangChain's retriever interface."""

from collections.abc import Collection
from functools import cached_property, partial
from typing import Annotated, Any

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import run_in_executor
from pydantic import BeforeValidator, Field, PositiveInt

from ..catalog import Action, Playbook
from ..engine.deciding import ActionIndex, embed


def action_document(action: Action, **metadata: Any) -> Document:
    """Give an action as a document. Its id is the action's, and stands in its metadata too."""
    about = {"action": action.id, "family": action.family, "label": action.label}
    return Document(action.document, id=action.id, metadata=about | metadata)


class _LocalEmbeddings(Embeddings):
    def __init__(self, model: str) -> None:
        self._model = model

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return embed(texts, self._model).tolist()

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


class ActionRetriever(BaseRetriever):
    """Finds a playbook's actions by meaning, with FAISS and a local embedding model.

    `invoke` takes `k`, and `among`, the ids of the only actions to consider. Each document has
    its cosine similarity under `metadata["score"]`.
    """

    playbook: Annotated[Playbook, BeforeValidator(Playbook.of)]
    k: PositiveInt = 5
    own_embeddings: Annotated[Embeddings | None, Field(alias="embeddings")] = None
    """Given as `embeddings=`, in place of the playbook's model."""

    @property
    def documents(self) -> list[Document]:
        """Every action, ready for a vector store of your own."""
        return [action_document(action) for action in self.playbook.actions]

    @property
    def embeddings(self) -> Embeddings:
        """The embedding model, ready for a vector store of your own."""
        return self.own_embeddings or _LocalEmbeddings(self.playbook.retrieval.model)

    @cached_property
    def _index(self) -> ActionIndex:
        if (own := self.own_embeddings) is None:
            return ActionIndex(self.playbook)
        return ActionIndex(
            self.playbook, own.embed_documents, lambda texts: [*map(own.embed_query, texts)]
        )

    def _get_relevant_documents(
        self,
        query: str,
        *,
        run_manager: CallbackManagerForRetrieverRun,
        k: int | None = None,
        among: Collection[str] | None = None,
    ) -> list[Document]:
        found = self._index.nearest(query, k or self.k, among=among)
        return [action_document(action, score=score) for action, score in found]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: Any, **options: Any
    ) -> Any:
        search = partial(self._get_relevant_documents, run_manager=run_manager.get_sync())
        return await run_in_executor(None, search, query, **options)
