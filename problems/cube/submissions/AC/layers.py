"""Goes through all sequences a length at a time, and sorts the solutions at the end."""
CYCLES = {
    "U": [(0, 1, 3, 2), (4, 16, 12, 8), (5, 17, 13, 9)],
    "L": [(0, 8, 20, 19), (2, 10, 22, 17), (4, 5, 7, 6)],
    "F": [(2, 12, 21, 7), (3, 14, 20, 5), (8, 9, 11, 10)],
    "R": [(1, 18, 21, 9), (3, 16, 23, 11), (12, 13, 15, 14)],
    "B": [(0, 6, 23, 13), (1, 4, 22, 15), (16, 17, 19, 18)],
    "D": [(6, 10, 14, 18), (7, 11, 15, 19), (20, 21, 23, 22)],
}


def turned(cube, face):
    after = list(cube)
    for a, b, c, d in CYCLES[face]:
        after[b], after[c], after[d], after[a] = cube[a], cube[b], cube[c], cube[d]
    return after


n, letters = input().split()
layer, solutions = {"": list(letters)}, []
for _ in range(int(n)):
    layer = {moves + face: turned(cube, face) for moves, cube in layer.items() for face in CYCLES}
    for moves, cube in list(layer.items()):
        if cube[0::4] == cube[1::4] == cube[2::4] == cube[3::4]:
            solutions.append(moves)
            del layer[moves]
print("\n".join(sorted(solutions)))
