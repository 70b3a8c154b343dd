void solve(int n) {
    int moves = n
    printf("%d\n", moves);
}
