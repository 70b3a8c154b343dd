"""Walks through walls, so it fails the gate and the scored maps are not run."""
import sys
from collections import deque

STEPS = {"U": -1j, "D": 1j, "L": -1, "R": 1}
cells = {x + y * 1j: symbol for y, line in enumerate(sys.stdin) for x, symbol in enumerate(line.rstrip("\n"))}
goals = frozenset(cell for cell in cells if cells[cell] in ".*+")
start = next(cell for cell in cells if cells[cell] in "@+"), frozenset(cell for cell in cells if cells[cell] in "$*")

paths, queue = {start: ""}, deque([start])
while queue[0][1] != goals and len(paths) < 500_000:
    player, boxes = state = queue.popleft()
    for letter, step in STEPS.items():
        ahead, behind = player + step, player + 2 * step
        # The mistake: only the board's edge is tested, and not whether these cells are walls.
        if ahead not in cells or (ahead in boxes and (behind in boxes or behind not in cells)):
            continue
        after = ahead, boxes - {ahead} | {behind} if ahead in boxes else boxes
        if after not in paths:
            paths[after] = paths[state] + letter
            queue.append(after)
print(paths[queue[0]])
