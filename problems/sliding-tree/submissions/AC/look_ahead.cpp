// Tries every walk of up to seven slides, takes the one that grows the tree most, and repeats.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

const int WIDTH = 12, STEP[4] = {-1, -WIDTH, 1, WIDTH}, FRAME = 16;
vector<int> tiles(WIDTH * WIDTH, FRAME);
string walk, best_walk;
int best_tree;

// Counts the tiles of a group, and notes whether it has a cycle.
int visit(int cell, int from, vector<char> &seen, bool &cycle) {
    int size = seen[cell] = 1;
    for (int direction = 0; direction < 4; direction++) {
        int next = cell + STEP[direction];
        if (next == from || !(tiles[cell] >> direction & tiles[next] >> (direction ^ 2) & 1)) continue;
        if (seen[next]) cycle = true;
        else size += visit(next, cell, seen, cycle);
    }
    return size;
}

void search(int empty, int from) {
    vector<char> seen(tiles.size());
    for (size_t cell = 0; cell < tiles.size(); cell++) {
        bool cycle = false;
        int size = seen[cell] || tiles[cell] % FRAME == 0 ? 0 : visit(cell, -1, seen, cycle);
        if (!cycle && size > best_tree) best_tree = size, best_walk = walk;
    }
    for (int direction = 0; direction < 4 && walk.size() < 7; direction++) {
        int next = empty + STEP[direction];
        if (next == from || tiles[next] == FRAME) continue;
        swap(tiles[empty], tiles[next]);
        walk += "LURD"[direction];
        search(next, empty);
        walk.pop_back();
        swap(tiles[empty], tiles[next]);
    }
}

int main() {
    int n, limit, empty = 0;
    cin >> n >> limit;
    for (int at = 0; at < n * n; at++) {
        char digit;
        cin >> digit;
        int cell = (at / n + 1) * WIDTH + at % n + 1;
        tiles[cell] = stoi(string(1, digit), nullptr, 16);
        if (digit == '0') empty = cell;
    }
    do {
        best_walk.clear();
        search(empty, -1);
        for (char letter : best_walk) {
            int next = empty + STEP[string("LURD").find(letter)];
            swap(tiles[empty], tiles[next]);
            empty = next;
        }
        cout << best_walk;
    } while (!best_walk.empty());
    cout << '\n';
}
