// Sets aside a table of 512 MiB and clears it, where 256 MiB are allowed.
#include <vector>

void solve(int n) {
    std::vector<char> distance(512 << 20, char(n));
    printf("%d\n", distance[rubiks[UP][0] << 20]);
}
