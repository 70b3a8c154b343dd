"""Judges the output on standard input. It is run as `validator.py INPUT ANSWER FEEDBACK_FOLDER`."""

import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(43)


numbers = [int(word) for word in Path(sys.argv[1]).read_text().split()[1:]]
largest = numbers[int(Path(sys.argv[2]).read_text()) - 1]
try:
    position = int(sys.stdin.buffer.read())
except ValueError:
    reject("expected one whole number")
if not 1 <= position <= len(numbers):
    reject(f"there is no position {position}")
if numbers[position - 1] < largest:
    reject(f"the number there is {numbers[position - 1]}, but the largest is {largest}")
sys.exit(42)
