"""How long the user was gone. `SessionContinuityDetector` works with or without Hermes."""

__version__ = "0.1.0"

from .detector import ContinuityStatus, SessionContinuityDetector

__all__ = ["ContinuityStatus", "SessionContinuityDetector", "__version__"]
