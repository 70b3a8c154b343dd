"""Prints one input. It is run as `generator.py SEED ARGS...`, with the `args` of a test in problem.toml."""

import random
import sys


def main(seed: int, most_numbers: int = 5, highest: int = 100) -> None:
    random.seed(seed)
    count = random.randint(2, most_numbers)
    print(count)
    print(*(random.randint(1, highest) for _ in range(count)))


main(*map(int, sys.argv[1:]))
