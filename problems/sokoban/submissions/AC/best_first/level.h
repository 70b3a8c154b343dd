#pragma once
#include <string>
#include <vector>

const int WIDTH = 32, FAR = 10000;
const int STEP[4] = {-WIDTH, -1, WIDTH, 1};  // direction ^ 2 is the opposite one

// The board with the boxes taken off.
struct Level {
    std::string grid;
    std::u16string start, goals;
    int player = 0;
    std::vector<bool> is_goal;

    void read();
    // For each goal, the pushes from each cell to it, when the cells in `walls` cannot be entered.
    std::vector<std::vector<int>> distances(const std::u16string &walls) const;
};

// The least total of costs[row][column] that gives every row a column of its own.
int cheapest_matching(const std::vector<std::vector<int>> &costs);
