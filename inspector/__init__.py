"""Inspect streaming LLM responses. `check` and `assemble` are the Python API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inspector.api import InspectorError, Report, assemble, check, check_all

__all__ = ["InspectorError", "Report", "assemble", "check", "check_all"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that each command loads only what it needs.
    if name not in __all__:
        raise AttributeError(name)
    from inspector import api

    return getattr(api, name)
