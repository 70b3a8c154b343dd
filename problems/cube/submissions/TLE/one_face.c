/* Turns one face in the hope of a sticker that no cube has. It gives up after 20 seconds. */
#include <time.h>

void solve(int n) {
    for (time_t start = time(NULL); rubiks[UP][0] != 'X' && time(NULL) - start < 20;) move(n);
}
