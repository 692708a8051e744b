"""Asking to be run the moment that bytes arrive, so that a busy machine does not delay a stamp."""

import ctypes
import os
import struct
import sys

# Python has no wrapper for sched_setattr(2), nor has glibc before 2.41.
_SCHED_SETATTR = {"x86_64": 314, "aarch64": 274}
# Size, policy, flags, nice, priority, runtime, deadline and period.
_ATTRIBUTES = struct.Struct("IIQiIQQQ")
# Below the least default, and long enough to pass one read on.
_SLICE_NANOSECONDS = 600_000


def ask_for_short_slices() -> None:
    """From Linux 6.12 such a process goes first on waking. Elsewhere this changes nothing.

    It needs no privilege, and takes no larger share of the processor.
    """
    call = _SCHED_SETATTR.get(os.uname().machine)
    if sys.platform == "linux" and call and sys.maxsize > 2**32:
        policy, nice = os.sched_getscheduler(0), os.getpriority(os.PRIO_PROCESS, 0)
        attributes = _ATTRIBUTES.pack(
            _ATTRIBUTES.size, policy, 0, nice, 0, _SLICE_NANOSECONDS, 0, 0
        )
        ctypes.CDLL(None).syscall(call, 0, attributes, 0)
