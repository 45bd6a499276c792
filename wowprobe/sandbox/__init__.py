"""An offline realm that behaves as vmangos does, for all three builds."""

from wowprobe.sandbox.realm import Sandbox

__all__ = ["Sandbox"]
