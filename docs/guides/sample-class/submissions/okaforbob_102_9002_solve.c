// Only one move so far.
void solve(int n) {
    for (int i = 0; i < 6; i++) {
        move(moveOrder[i]);
        if (isSolved()) printf("%c\n", moveNotation[moveOrder[i]]);
        for (int turn = 0; turn < 3; turn++) move(moveOrder[i]);
    }
}
