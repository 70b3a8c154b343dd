char moves[6];
int made;

void solve(int left) {
    if (isSolved()) {
        printf("%.*s\n", made, moves);
        return;
    }
    for (int *face = moveOrder; left > 0 && face < moveOrder + 6; face++) {
        moves[made++] = moveNotation[*face];
        move(*face);
        solve(left - 1);
        move(*face);
        move(*face);
        move(*face);
        made--;
    }
}
