"""The constrained chain, and the one place where language models are set up and called."""

from .chain.graph import PrescriptionChain, create_prescription_chain
from .models.client import ModelClient
from .models.failures import ModelSetupError
from .models.setup import create_model

__all__ = [
    "ModelClient",
    "ModelSetupError",
    "PrescriptionChain",
    "create_model",
    "create_prescription_chain",
]
