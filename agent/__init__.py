"""The constrained chain, the assist agent, and the set-up of language models."""

from .assist.graph import create_assist_agent
from .chain.batch import ModelRewriter
from .chain.graph import PrescriptionChain, create_prescription_chain
from .guard import CheckFacts
from .models.client import ModelClient
from .models.failures import ModelSetupError
from .models.setup import create_model

__all__ = [
    "CheckFacts",
    "ModelClient",
    "ModelRewriter",
    "ModelSetupError",
    "PrescriptionChain",
    "create_assist_agent",
    "create_model",
    "create_prescription_chain",
]
