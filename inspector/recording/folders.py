"""Where recordings live."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent
_scratch_folder: ContextVar[Path | None] = ContextVar("scratch_folder", default=None)


def data_folder() -> Path:
    return Path(os.environ.get("INSPECTOR_DATA_DIR") or platformdirs.user_data_dir("inspector"))


def saved_folder() -> Path:
    return data_folder() / "recordings"


def bundled_folder() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    installed = _PACKAGE / "bundled"
    return installed if installed.is_dir() else _PACKAGE.parent / "recordings"


def bundled(name: str) -> Path:
    return bundled_folder() / f"{name}.jsonl"


@contextmanager
def keeping_nothing() -> Iterator[None]:
    """Meanwhile every new recording is temporary, also that of a reply or of a second request."""
    with tempfile.TemporaryDirectory(prefix="inspector-", ignore_cleanup_errors=True) as folder:
        token = _scratch_folder.set(Path(folder))
        try:
            yield
        finally:
            _scratch_folder.reset(token)


def keeps_recordings() -> bool:
    return _scratch_folder.get() is None


def new_recording_path(label: str) -> Path:
    """An unused path. It is in a temporary folder if the data folder cannot be written."""
    folder = _scratch_folder.get() or saved_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="inspector-"))
    return folder / f"{datetime.now():%Y%m%d-%H%M%S}-{label}-{os.urandom(2).hex()}.jsonl"
