"""An offline realm that behaves as a chosen core does."""

from wowprobe.sandbox.realm import Sandbox

__all__ = ["Sandbox"]
