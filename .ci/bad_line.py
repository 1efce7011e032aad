"""A network cable that delays and loses packets, for `nat`. Not every kernel has netem.

Usage: bad_line.py END END DELAY_MILLISECONDS LOSS_PERCENT

It makes a TAP device for each end, and passes frames between them until it is stopped. The delay and
the loss apply in each direction.
"""

import fcntl
import os
import random
import select
import struct
import sys
import time
from collections import deque

# These are from Linux's `if_tun.h`.
TUNSETIFF = 0x400454CA
IFF_TAP = 0x0002
IFF_NO_PI = 0x1000

MAX_FRAME_BYTES = 65536


def open_tap(name: str) -> int:
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", name.encode(), IFF_TAP | IFF_NO_PI))
    return device


def pass_frames(ends: list[int], delay_seconds: float, loss: float) -> None:
    # Each frame waits here with the time at which it is due, and the end that it goes to.
    in_flight: deque[tuple[float, int, bytes]] = deque()
    while True:
        wait = max(0.0, in_flight[0][0] - time.monotonic()) if in_flight else None
        readable, _, _ = select.select(ends, [], [], wait)
        for end in readable:
            frame = os.read(end, MAX_FRAME_BYTES)
            other_end = ends[1 - ends.index(end)]
            if random.random() >= loss:
                in_flight.append((time.monotonic() + delay_seconds, other_end, frame))
        while in_flight and in_flight[0][0] <= time.monotonic():
            _, end, frame = in_flight.popleft()
            try:
                os.write(end, frame)
            except OSError:
                # An end that is not up yet loses the frame, as an unplugged cable would.
                pass


if __name__ == "__main__":
    _, first, second, delay_milliseconds, loss_percent = sys.argv
    taps = [open_tap(first), open_tap(second)]
    pass_frames(taps, float(delay_milliseconds) / 1000, float(loss_percent) / 100)
