CC = gcc
CFLAGS = -std=c11 -g -Wall -Wextra -Werror

copy: copy.c
