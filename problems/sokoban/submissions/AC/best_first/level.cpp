#include "level.h"

#include <iostream>
using namespace std;

void Level::read() {
    for (string line; getline(cin, line);) grid += line + string(WIDTH - line.size(), ' ');
    is_goal.resize(grid.size());
    for (size_t cell = 0; cell < grid.size(); cell++) {
        char &symbol = grid[cell];
        if (symbol == '$' || symbol == '*') start += cell;
        if (symbol == '.' || symbol == '*' || symbol == '+') goals += cell, is_goal[cell] = true;
        if (symbol == '@' || symbol == '+') player = cell;
        if (symbol != '#') symbol = ' ';
    }
}

vector<vector<int>> Level::distances(const u16string &walls) const {
    string floor = grid;
    for (int cell : walls) floor[cell] = '#';
    vector<vector<int>> all;
    for (int goal : goals) {
        vector<int> &pushes = all.emplace_back(grid.size(), FAR), queue = {goal};
        pushes[goal] = 0;
        for (size_t head = 0; head < queue.size() && floor[goal] != '#'; head++)
            for (int step : STEP) {
                int from = queue[head] + step;
                if (floor[from] == '#' || floor[from + step] == '#' || pushes[from] != FAR) continue;
                pushes[from] = pushes[queue[head]] + 1;
                queue.push_back(from);
            }
    }
    return all;
}

// Successive shortest paths: each new row takes a column, pushing other rows along the cheapest chain.
int cheapest_matching(const vector<vector<int>> &costs) {
    int size = costs.size(), total = 0;
    vector<int> owner(size, -1), previous(size), price;
    for (int row = 0; row < size; row++) {
        price = costs[row];
        previous.assign(size, -1);
        for (bool changed = true; changed;) {
            changed = false;
            for (int via = 0; via < size; via++)
                for (int to = 0; to < size && owner[via] >= 0; to++) {
                    int offer = price[via] - costs[owner[via]][via] + costs[owner[via]][to];
                    if (offer < price[to]) price[to] = offer, previous[to] = via, changed = true;
                }
        }
        int end = -1;
        for (int column = 0; column < size; column++)
            if (owner[column] < 0 && (end < 0 || price[column] < price[end])) end = column;
        total += price[end];
        for (; previous[end] >= 0; end = previous[end]) owner[end] = owner[previous[end]];
        owner[end] = row;
    }
    return total;
}
