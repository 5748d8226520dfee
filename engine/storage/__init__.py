"""An advisor's saved form."""

from .saved import SavedAdvisor, Training

__all__ = ["SavedAdvisor", "Training"]
