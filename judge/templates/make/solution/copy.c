#include <stdio.h>
#include <stdlib.h>

static FILE *open_or_exit(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (file == NULL) {
        perror(path);
        exit(1);
    }
    return file;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: copy FROM TO\n", stderr);
        return 1;
    }
    FILE *from = open_or_exit(argv[1], "rb");
    FILE *to = open_or_exit(argv[2], "wb");
    int byte;
    while ((byte = fgetc(from)) != EOF) {
        fputc(byte, to);
    }
    fclose(from);
    return fclose(to) == 0 ? 0 : 1;
}
