// Breadth-first search over the player's steps, with no pruning.
// It passes the gate and solves the first few scored maps; then time or memory runs out.
// Left alone, it gives up after 30 seconds or 30 million states.
#include <cstdint>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

// One bit per floor cell for the boxes, and the player's cell in the top byte.
using State = unsigned __int128;
const int WIDTH = 64, PLAYER_SHIFT = 120;
const int STEP[4] = {-WIDTH, WIDTH, -1, 1};

vector<State> states;
vector<uint32_t> links;  // the parent's index times four, plus the direction
vector<uint32_t> table(1024);  // open addressing; holds an index plus one

uint32_t &slot_of(State state) {
    uint64_t hash = (uint64_t(state) * 0x9e3779b97f4a7c15 ^ uint64_t(state >> 64)) * 0xbf58476d1ce4e5b9;
    size_t at = (hash ^ hash >> 32) & (table.size() - 1);
    while (table[at] && states[table[at] - 1] != state) at = (at + 1) & (table.size() - 1);
    return table[at];
}

void remember(State state, uint32_t link) {
    uint32_t &slot = slot_of(state);
    if (slot) return;
    states.push_back(state);
    links.push_back(link);
    slot = states.size();
    if (2 * states.size() > table.size()) {
        table.assign(2 * table.size(), 0);
        for (size_t i = 0; i < states.size(); i++) slot_of(states[i]) = i + 1;
    }
}

int main() {
    string grid, line;
    while (getline(cin, line)) grid += line + string(WIDTH - line.size(), ' ');

    vector<int> squares = {int(grid.find_first_of("@+"))}, cell_of(grid.size(), -1);
    cell_of[squares[0]] = 0;
    State start = 0, goals = 0;
    for (size_t cell = 0; cell < squares.size(); cell++) {
        int square = squares[cell];
        if (grid[square] == '$' || grid[square] == '*') start |= State(1) << cell;
        if (grid[square] == '.' || grid[square] == '*' || grid[square] == '+') goals |= State(1) << cell;
        for (int step : STEP)
            if (grid[square + step] != '#' && cell_of[square + step] < 0) {
                cell_of[square + step] = squares.size();
                squares.push_back(square + step);
            }
    }

    remember(start, 0);
    time_t end = time(nullptr) + 30;
    for (size_t at = 0; at < states.size() && states.size() < 30'000'000 && time(nullptr) < end; at++) {
        int square = squares[int(states[at] >> PLAYER_SHIFT)];
        State boxes = states[at] & ((State(1) << PLAYER_SHIFT) - 1);
        if (boxes == goals) {
            string moves;
            for (; at > 0; at = links[at] / 4) moves = "UDLR"[links[at] % 4] + moves;
            cout << moves << '\n';
            cerr << states.size() << " states\n";
            return 0;
        }
        for (int direction = 0; direction < 4; direction++) {
            int next = cell_of[square + STEP[direction]];
            if (next < 0) continue;
            State after = boxes;
            if (boxes >> next & 1) {
                int behind = cell_of[square + 2 * STEP[direction]];
                if (behind < 0 || (boxes >> behind & 1)) continue;
                after ^= State(1) << next | State(1) << behind;
            }
            remember(after | State(next) << PLAYER_SHIFT, at * 4 + direction);
        }
    }
}
