/* Only `solve`: the problem's harness supplies the cube and `main`. */
static void search(int made, int n) {
    if (isSolved()) {
        for (int i = 0; i < made; i++) putchar(moveNotation[moveSolution[i]]);
        putchar('\n');
        return;
    }
    if (made == n) return;
    for (int i = 0; i < 6; i++) {
        int face = moveSolution[made] = moveOrder[i];
        move(face);
        search(made + 1, n);
        for (int undo = 0; undo < 3; undo++) move(face);
    }
}

void solve(int n) { search(0, n); }
