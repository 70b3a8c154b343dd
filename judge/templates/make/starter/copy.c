#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: copy FROM TO\n", stderr);
        return 1;
    }
    printf("%s is not copied to %s yet\n", argv[1], argv[2]);
    return 0;
}
