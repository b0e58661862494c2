/* Baekjoon 9328 as a strong contestant would write it: a padded byte grid, a flat stack, no
 * allocation in the loop, and no input checks.
 *
 *     baseline < FILE
 */
#include "input.h"

/* A visited cell becomes a wall. A door with no key is parked in the list of its letter, which the
 * key then moves to the stack. */
#define VISIT(at)                                                                                  \
    do {                                                                                           \
        u32 p = (at);                                                                              \
        unsigned char c = g[p];                                                                    \
        if (c == '*') {                                                                            \
            break;                                                                                 \
        }                                                                                          \
        g[p] = '*';                                                                                \
        if (c == '$') {                                                                            \
            documents++;                                                                           \
        } else if (c >= 'a') {                                                                     \
            keys |= 1u << (c - 'a');                                                               \
            for (u32 door = parked[c - 'a']; door; door = next_parked[door]) {                     \
                stack[top++] = door;                                                               \
            }                                                                                      \
            parked[c - 'a'] = 0;                                                                   \
        } else if (c >= 'A' && !(keys >> (c - 'A') & 1)) {                                         \
            next_parked[p] = parked[c - 'A'];                                                      \
            parked[c - 'A'] = p;                                                                   \
            break;                                                                                 \
        }                                                                                          \
        stack[top++] = p;                                                                          \
    } while (0)

/* The documents that can be reached in the grid. Both arrays have an entry for each cell. */
static long collect(u32 keys, u32 *restrict stack, u32 *restrict next_parked) {
    unsigned char *restrict g = grid;
    const int s = stride;
    u32 parked[26] = {0};
    u32 top = 0;
    long documents = 0;
    for (int x = 1; x <= w; x++) {
        VISIT(s + x);
        VISIT(h * s + x);
    }
    for (int y = 1; y <= h; y++) {
        VISIT(y * s + 1);
        VISIT(y * s + w);
    }
    while (top) {
        u32 cell = stack[--top];
        VISIT(cell - s);
        VISIT(cell + s);
        VISIT(cell - 1);
        VISIT(cell + 1);
    }
    return documents;
}

int main(void) {
    map_input();
    u32 *stack = NULL;
    u32 *next_parked = NULL;
    for (int cases = number(); cases > 0; cases--) {
        h = number();
        w = number();
        read_grid(1, '*', 1);
        stack = realloc(stack, cells * sizeof *stack);
        next_parked = realloc(next_parked, cells * sizeof *next_parked);
        u32 keys = 0;
        for (skip_space(); in < end && *in > ' '; in++) {
            if (*in != '0') {
                keys |= 1u << (*in - 'a');
            }
        }
        printf("%ld\n", collect(keys, stack, next_parked));
    }
}
