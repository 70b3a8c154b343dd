void solve(int n) {
    for (int face = 0; face < 6; face++) {
        move(moveOrder[face])
        if (isSolved()) printf("%c\n", moveNotation[moveOrder[face]]);
        for (int undo = 0; undo < 3; undo++) move(moveOrder[face]);
    }
}
