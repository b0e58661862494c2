/* The input of the C solvers, which is mapped into memory and never checked. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* Only Linux can map the pages in advance. */
#ifndef MAP_POPULATE
#define MAP_POPULATE 0
#endif

typedef uint32_t u32;

/* The input that is still to be read. */
static const char *in;
static const char *end;

/* The map has `h` rows of `w` cells. With its frame it has `cells`, in rows of `stride`. */
static unsigned char *grid;
static int h;
static int w;
static int stride;
static size_t cells;
/* What a step right, down, left and up adds to the index of a cell. */
static int step[4];

static inline void map_input(void) {
    struct stat file;
    if (fstat(0, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0) {
        fputs("standard input must be a file that is not empty\n", stderr);
        exit(2);
    }
    in = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, 0, 0);
    end = in + file.st_size;
}

static inline void skip_space(void) {
    while (in < end && *in <= ' ') {
        in++;
    }
}

static inline int number(void) {
    while (*in < '0' || *in > '9') {
        in++;
    }
    int n = 0;
    for (; *in >= '0' && *in <= '9'; in++) {
        n = n * 10 + *in - '0';
    }
    return n;
}

/* Makes a grid of `wall` with room for the map and a frame of `pad` cells. */
static inline void frame(int pad, char wall) {
    stride = w + 2 * pad;
    cells = (size_t)(h + 2 * pad) * stride;
    grid = memset(realloc(grid, cells), wall, cells);
    step[0] = 1;
    step[1] = stride;
    step[2] = -1;
    step[3] = -stride;
}

/* Reads rows whose cells lie `gap` bytes apart into a grid framed by `pad` cells of `wall`. */
static inline void read_grid(int pad, char wall, int gap) {
    frame(pad, wall);
    for (int r = 0; r < h; r++) {
        unsigned char *row = grid + (size_t)(r + pad) * stride + pad;
        skip_space();
        if (gap == 1) {
            memcpy(row, in, w);
        } else {
            for (int c = 0; c < w; c++) {
                row[c] = in[gap * c];
            }
        }
        in += gap * (w - 1) + 1;
    }
}
