#!/usr/bin/env python3
"""The output validator of `cube` in an exported package: cube.py INPUT ANSWER FEEDBACK < OUTPUT

Only one list is right, so the output must have the lines of the answer. White space at their ends does not count.
"""

import os
import sys

SPACE = b" \t\n\r\f"


def lines(text):
    return [line.rstrip(SPACE) for line in text.rstrip(SPACE).split(b"\n")]


with open(sys.argv[2], "rb") as answer:
    if lines(answer.read()) == lines(sys.stdin.buffer.read()):
        sys.exit(42)
with open(os.path.join(sys.argv[3], "judgemessage.txt"), "w") as message:
    print("this is not the list of all solutions in order", file=message)
sys.exit(43)
