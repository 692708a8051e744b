"""Where recordings live."""

import os
import tempfile
from datetime import datetime
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent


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


def new_recording_path(label: str, *, keep: bool = True) -> tuple[Path, bool]:
    """An unused path, and whether it is temporary: by wish, or for want of a data folder."""
    folder = saved_folder()
    if keep:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            keep = False
    if not keep:
        folder = Path(tempfile.mkdtemp(prefix="inspector-"))
    return folder / f"{datetime.now():%Y%m%d-%H%M%S}-{label}-{os.urandom(2).hex()}.jsonl", not keep
