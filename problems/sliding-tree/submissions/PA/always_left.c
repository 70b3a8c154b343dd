/* Slides left without looking, which is illegal when the empty square is in the first column. */
#include <stdio.h>

int main(void) {
    puts("L");
    return 0;
}
