#!/usr/bin/env python3
"""The output validator of `sliding-tree` in an exported package: sliding-tree.py INPUT ANSWER FEEDBACK < OUTPUT"""

import os
import sys

# A cell is a complex number, whose real part is the column.
STEPS = {ord("L"): -1, ord("U"): -1j, ord("R"): 1, ord("D"): 1j}
# The bit of a tile's line in the direction of each step.
LINES = {-1: 1, -1j: 2, 1: 4, 1j: 8}


def finish(status, name, text):
    with open(os.path.join(sys.argv[3], name), "w") as file:
        print(text, file=file)
    sys.exit(status)


def joined(tiles, cell):
    steps = [step for step, line in LINES.items() if tiles[cell] & line]
    return [cell + step for step in steps if tiles.get(cell + step, 0) & LINES[-step]]


def largest_tree(tiles):
    unseen = {cell for cell, tile in tiles.items() if tile}
    largest = 0
    while unseen:
        group = [unseen.pop()]
        ends = 0
        for cell in group:
            neighbours = joined(tiles, cell)
            ends += len(neighbours)
            group.extend(unseen.intersection(neighbours))
            unseen.difference_update(neighbours)
        if ends // 2 == len(group) - 1:
            largest = max(largest, len(group))
    return largest


def half_million_times(numerator, denominator):
    """Rounds to the nearest integer, with halves up."""
    return (1_000_000 * numerator + denominator) // (2 * denominator)


def main():
    with open(sys.argv[1]) as board:
        _, limit, *rows = board.read().split()
    limit = int(limit)
    tiles = {complex(x, y): int(digit, 16) for y, row in enumerate(rows) for x, digit in enumerate(row)}
    [empty] = [cell for cell, tile in tiles.items() if tile == 0]
    moves = sys.stdin.buffer.read().strip(b" \t\n\r\f")
    if len(moves) > limit:
        finish(43, "judgemessage.txt", f"the output has more than {limit} characters")
    for number, letter in enumerate(moves, 1):
        if letter not in STEPS or empty + STEPS[letter] not in tiles:
            finish(43, "judgemessage.txt", f"move {number} is no slide within the board")
        tiles[empty] = tiles[empty + STEPS[letter]]
        empty += STEPS[letter]
        tiles[empty] = 0
    size = largest_tree(tiles)
    if size == len(tiles) - 1:
        finish(42, "score.txt", half_million_times(2 * limit - len(moves), limit))
    finish(42, "score.txt", half_million_times(size, len(tiles) - 1))


main()
