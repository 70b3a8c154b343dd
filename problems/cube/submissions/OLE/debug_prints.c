/* Prints the cube a million times: debugging output that was left in. */
void solve(int n) {
    for (int turn = 0; turn < 1000000; turn++) {
        move(turn % (n + 1));
        printRubiks();
    }
}
