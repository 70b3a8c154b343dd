/* Finds every solution, but goes through the faces in the reverse of their letters' order. */
#include <string.h>

void solve(int n) {
    static char moves[6];
    size_t made = strlen(moves);
    if (isSolved()) {
        puts(moves);
        return;
    }
    for (int i = 5; i >= 0 && n > 0; i--) {
        moves[made] = moveNotation[moveOrder[i]];
        move(moveOrder[i]);
        solve(n - 1);
        for (int undo = 0; undo < 3; undo++) move(moveOrder[i]);
        moves[made] = '\0';
    }
}
