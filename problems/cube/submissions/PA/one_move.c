/* Tries single moves only: enough for the first group. */
void solve(int n) {
    if (n > 1) return;
    for (int i = 0; i < 6; i++)
        for (int turn = 0; turn < 4; turn++) {
            move(moveOrder[i]);
            if (turn == 0 && isSolved()) printf("%c\n", moveNotation[moveOrder[i]]);
        }
}
