void extend(char *path, int length, int n) {
    path[length] = '\0';
    if (isSolved()) {
        puts(path);
    } else if (length < n) {
        for (int i = 0; i < 6; i++) {
            path[length] = moveNotation[moveOrder[i]];
            move(moveOrder[i]);
            extend(path, length + 1, n);
            for (int turn = 0; turn < 3; turn++) move(moveOrder[i]);
        }
    }
}

void solve(int n) {
    char path[6];
    extend(path, 0, n);
}
