/* Passes the face's letter where its number belongs, which the assertion catches. */
#include <assert.h>

void solve(int n) {
    int face = moveNotation[n];
    assert(face >= UP && face <= DOWN);
    move(face);
}
