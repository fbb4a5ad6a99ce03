"""What Russian social-media posts say and feel: aspects, stance, emotion and neutrality."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruaffect.errors import RuaffectError
    from ruaffect.inference.analyzer import Analyzer
    from ruaffect.posts.record import Record

__version__ = "0.1.0"
__all__ = ["Analyzer", "Record", "RuaffectError"]

# Else ONNX Runtime, as it is imported, stores a device id and starts to send usage data to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Imported on first use, which keeps `ruaffect --help` instant.
_MODULES = {"Analyzer": "inference.analyzer", "Record": "posts.record", "RuaffectError": "errors"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
