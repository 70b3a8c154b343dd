/* A whole program, which the harness leaves alone. */
#include <stdio.h>

/* For each move, the position that each sticker comes from, as a letter from 'a'. */
static const char *const SOURCES[6] = {
    "npcdbfahijklmxowsqtruveg",
    "abcdefstijghmnklqropwuxv",
    "abhfeugvkiljcndpqrstomwx",
    "tbrdgehfajclmnopqwsuivkx",
    "ajclefghivkxompndrbtuswq",
    "cadbijghmnklqropefstuvwx",
};
static char moves[6];

static void search(const char *cube, int made, int n) {
    int plain = 0;
    while (plain < 24 && cube[plain] == cube[plain / 4 * 4]) plain++;
    if (plain == 24) {
        printf("%.*s\n", made, moves);
        return;
    }
    for (int face = 0; face < 6 && made < n; face++) {
        char next[24];
        for (int at = 0; at < 24; at++) next[at] = cube[SOURCES[face][at] - 'a'];
        moves[made] = "BDFLRU"[face];
        search(next, made + 1, n);
    }
}

int main(void) {
    int n;
    char cube[25];
    if (scanf("%d %24s", &n, cube) == 2) search(cube, 0, n);
    return 0;
}
