"""The vocabulary that dialects speak, and the append-only state that it builds."""

from inspector.assembly.assembly import Assembly
from inspector.assembly.block import Block, Kind
from inspector.assembly.stops import Failure, Outcome, Stop
from inspector.assembly.usage import Usage

__all__ = ["Assembly", "Block", "Failure", "Kind", "Outcome", "Stop", "Usage"]
