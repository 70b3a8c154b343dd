"""Reads one input, and fails unless it is as the statement promises. It is given its group's `input_args`."""

import re
import sys


def main(highest: int = 10**9) -> None:
    match = re.fullmatch(r"([1-9]\d*)\n([1-9]\d*(?: [1-9]\d*)*)\n", sys.stdin.read())
    if not match:
        sys.exit("expected a line with a count, and a line of numbers")
    numbers = [int(word) for word in match[2].split()]
    if not 2 <= len(numbers) <= 1000 or len(numbers) != int(match[1]):
        sys.exit(f"there are {len(numbers)} numbers")
    if max(numbers) > highest:
        sys.exit(f"{max(numbers)} is above {highest}")


main(*map(int, sys.argv[1:]))
