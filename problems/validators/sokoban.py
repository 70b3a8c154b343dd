#!/usr/bin/env python3
"""The output validator of `sokoban` in an exported package: sokoban.py INPUT ANSWER FEEDBACK < OUTPUT"""

import os
import sys

# A cell is a complex number, whose real part is the column.
STEPS = {ord("U"): -1j, ord("D"): 1j, ord("L"): -1, ord("R"): 1}


def reject(cause):
    with open(os.path.join(sys.argv[3], "judgemessage.txt"), "w") as message:
        print(cause, file=message)
    sys.exit(43)


def cells(rows, symbols):
    return {complex(x, y) for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol in symbols}


def main():
    with open(sys.argv[1]) as board:
        rows = board.read().splitlines()
    walls = cells(rows, "#")
    boxes = cells(rows, "$*")
    [player] = cells(rows, "@+")
    moves = sys.stdin.buffer.read().translate(None, b" \t\n\r\v\f").upper()
    for number, letter in enumerate(moves, 1):
        if letter not in STEPS:
            reject(f"move {number} is not U, D, L or R")
        player += STEPS[letter]
        if player in walls:
            reject(f"move {number} walks into a wall")
        if player in boxes:
            behind = player + STEPS[letter]
            if behind in walls or behind in boxes:
                reject(f"move {number} pushes a box that is blocked")
            boxes.remove(player)
            boxes.add(behind)
    if boxes != cells(rows, ".+*"):
        reject("not every box is on a goal")
    sys.exit(42)


main()
