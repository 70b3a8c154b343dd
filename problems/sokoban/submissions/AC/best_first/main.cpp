// Best-first search over pushes. The estimate matches boxes to goals, with frozen boxes as walls;
// a position with a frozen box off a goal, or with no matching, is dead.
#include <algorithm>
#include <iostream>
#include <map>
#include <queue>
#include <unordered_set>

#include "level.h"
using namespace std;

struct Node {
    u16string boxes;  // sorted
    int player, parent, direction;
};

Level level;
vector<bool> live;

string with_boxes(const u16string &boxes) {
    string grid = level.grid;
    for (int box : boxes) grid[box] = '$';
    return grid;
}

// Writes on every cell that the player can reach the digit of the step that leads there.
void walk(string &grid, int player) {
    vector<int> queue = {player};
    grid[player] = '0';
    for (size_t head = 0; head < queue.size(); head++)
        for (int direction = 0; direction < 4; direction++)
            if (int next = queue[head] + STEP[direction]; grid[next] == ' ') {
                grid[next] = '0' + direction;
                queue.push_back(next);
            }
}

// Takes away boxes that have room to move until only those are left that never will.
u16string frozen_boxes(u16string boxes) {
    string grid = with_boxes(boxes);
    auto can_move = [&](int box) {
        for (int step : {1, WIDTH})
            if (grid[box - step] == ' ' && grid[box + step] == ' ' && (live[box - step] || live[box + step]))
                return grid[box] = ' ', true;
        return false;
    };
    for (size_t before = 0; before != boxes.size();) {
        before = boxes.size();
        boxes.erase(remove_if(boxes.begin(), boxes.end(), can_move), boxes.end());
    }
    return boxes;
}

int estimate(const u16string &boxes) {
    static map<u16string, vector<vector<int>>> cache;
    static vector<vector<int>> costs(boxes.size(), vector<int>(boxes.size()));
    u16string frozen = frozen_boxes(boxes);
    for (int box : frozen)
        if (!level.is_goal[box]) return FAR;
    auto &distances = cache[frozen];
    if (distances.empty()) distances = level.distances(frozen);
    for (size_t box = 0; box < boxes.size(); box++)
        for (size_t goal = 0; goal < boxes.size(); goal++) costs[box][goal] = distances[goal][boxes[box]];
    return cheapest_matching(costs);
}

string spell(const vector<Node> &nodes, int last) {
    string moves;
    for (const Node *node = &nodes[last]; node->parent >= 0; node = &nodes[node->parent]) {
        const Node &before = nodes[node->parent];
        string grid = with_boxes(before.boxes);
        walk(grid, before.player);
        grid[node->player] = '0' + node->direction;
        for (int cell = node->player; cell != before.player; cell -= STEP[grid[cell] - '0'])
            moves += "ULDR"[grid[cell] - '0'];
    }
    return string(moves.rbegin(), moves.rend());
}

int main() {
    level.read();
    live.resize(level.grid.size());
    for (const auto &pushes : level.distances({}))
        for (size_t cell = 0; cell < pushes.size(); cell++) live[cell] = live[cell] || pushes[cell] < FAR;

    vector<Node> nodes = {{level.start, level.player, -1, 0}};
    unordered_set<u16string> seen;
    priority_queue<pair<int, int>> queue;  // minus the estimate, and the node
    for (queue.push({0, 0}); !queue.empty();) {
        int index = queue.top().second;
        queue.pop();
        Node node = nodes[index];
        if (node.boxes == level.goals) {
            cout << spell(nodes, index) << '\n';
            cerr << seen.size() << " states\n";
            return 0;
        }
        string grid = with_boxes(node.boxes);
        walk(grid, node.player);
        if (!seen.insert(node.boxes + char16_t(grid.find_first_of("0123"))).second) continue;
        for (int box : node.boxes)
            for (int direction = 0; direction < 4; direction++) {
                int to = box + STEP[direction];
                if (!isdigit(grid[box - STEP[direction]]) || !live[to] || grid[to] == '$') continue;
                u16string boxes = node.boxes;
                boxes[boxes.find(box)] = to;
                sort(boxes.begin(), boxes.end());
                if (int pushes = estimate(boxes); pushes < FAR) {
                    queue.push({-pushes, nodes.size()});
                    nodes.push_back({boxes, box, index, direction});
                }
            }
    }
}
