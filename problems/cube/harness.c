/* Everything of the cube program but `solve`. It compiles as C and as C++.
 *
 * The submission is included last, so that its macros cannot change this code and the compiler's messages
 * carry its own name and line numbers. Nothing is declared here beyond the names in the statement, so its
 * helpers may be called anything else. */
#include <stdio.h>

#define UP 0
#define LEFT 1
#define FRONT 2
#define RIGHT 3
#define BACK 4
#define DOWN 5

char rubiks[6][4];
int N;
char moveNotation[6] = {'U', 'L', 'F', 'R', 'B', 'D'};
int moveOrder[6] = {BACK, DOWN, FRONT, LEFT, RIGHT, UP};
int moveSolution[5];

void solve(int n);

/* Turns one face a quarter turn clockwise. */
void move(int face) {
    /* The sticker at each position of a cycle goes to the next. */
    static const int cycles[6][3][4] = {
        {{0, 1, 3, 2}, {4, 16, 12, 8}, {5, 17, 13, 9}},
        {{0, 8, 20, 19}, {2, 10, 22, 17}, {4, 5, 7, 6}},
        {{2, 12, 21, 7}, {3, 14, 20, 5}, {8, 9, 11, 10}},
        {{1, 18, 21, 9}, {3, 16, 23, 11}, {12, 13, 15, 14}},
        {{0, 6, 23, 13}, {1, 4, 22, 15}, {16, 17, 19, 18}},
        {{6, 10, 14, 18}, {7, 11, 15, 19}, {20, 21, 23, 22}},
    };
    char *stickers = (char *)rubiks;
    for (int i = 0; i < 3; i++) {
        const int *cycle = cycles[face][i];
        char last = stickers[cycle[3]];
        for (int at = 3; at > 0; at--) stickers[cycle[at]] = stickers[cycle[at - 1]];
        stickers[cycle[0]] = last;
    }
}

/* 1 if each face has one colour and the six colours differ, else 0. */
int isSolved() {
    for (int face = 0; face < 6; face++) {
        for (int at = 1; at < 4; at++)
            if (rubiks[face][at] != rubiks[face][0]) return 0;
        for (int other = 0; other < face; other++)
            if (rubiks[other][0] == rubiks[face][0]) return 0;
    }
    return 1;
}

/* Optimising the next two would take a sixth of the build, and gain nothing. */
#ifndef __clang__
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif

/* Prints the unfolded cube. */
void printRubiks() {
    for (int at = 0; at < 4; at += 2) printf("    %c %c\n", rubiks[UP][at], rubiks[UP][at + 1]);
    for (int at = 0; at < 4; at += 2)
        for (int face = LEFT; face <= BACK; face++)
            printf("%c %c%c", rubiks[face][at], rubiks[face][at + 1], face == BACK ? '\n' : ' ');
    for (int at = 0; at < 4; at += 2) printf("    %c %c\n", rubiks[DOWN][at], rubiks[DOWN][at + 1]);
}

int main(void) {
    if (scanf("%d %24c", &N, (char *)rubiks) != 2) return 1;
    solve(N);
    return 0;
}

#ifndef __clang__
#pragma GCC pop_options
#endif

#include "{{file}}"
