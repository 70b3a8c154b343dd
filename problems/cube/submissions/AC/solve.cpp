// Only `solve`, in C++: collects the solutions in any order, and lets a set sort them.
#include <cstring>
#include <iostream>
#include <set>
#include <string>
using namespace std;

set<string> solutions;

void search(const string &moves) {
    if (isSolved()) {
        solutions.insert(moves);
    } else if (int(moves.size()) < N) {
        char before[6][4];
        memcpy(before, rubiks, sizeof rubiks);
        for (int face = UP; face <= DOWN; face++) {
            move(face);
            search(moves + moveNotation[face]);
            memcpy(rubiks, before, sizeof rubiks);
        }
    }
}

void solve(int) {
    search("");
    for (const string &moves : solutions) cout << moves << '\n';
}
