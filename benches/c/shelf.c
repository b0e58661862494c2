/* One plain, tuned solver for each puzzle of the shelf, written as in baseline.c.
 *
 *     shelf PROBLEM < FILE
 */
#include "input.h"

/* Reads a grid that has no header, and so fills the input. */
static void read_bare_grid(char wall) {
    w = strchr(in, '\n') - in;
    h = (end - in) / (w + 1);
    read_grid(1, wall, 1);
}

static u32 find(char glyph) {
    return (unsigned char *)memchr(grid, glyph, cells) - grid;
}

static u32 *words(size_t count) {
    return malloc(count * sizeof(u32));
}

static void *filled(size_t bytes, int byte) {
    return memset(malloc(bytes), byte, bytes);
}

static int has_more(void) {
    skip_space();
    return in < end;
}

/* A cell is worth a second visit only with more wall breaks left than at every earlier one. */
static void boj14442(void) {
    h = number();
    w = number();
    int breaks = number();
    read_grid(1, '0' + 64, 1);
    u32 *queue = words(cells * (breaks + 1));
    signed char *best = calloc(cells, 1);
    const int steps[4] = {1, -1, stride, -stride};
    u32 head = 0;
    u32 tail = 0;
    u32 goal = h * stride + w;
    best[stride + 1] = breaks + 1;
    queue[tail++] = (stride + 1) << 4 | (breaks + 1);
    for (int length = 1; head < tail; length++) {
        for (u32 last = tail; head < last; head++) {
            u32 cell = queue[head] >> 4;
            if (cell == goal) {
                printf("%d\n", length);
                return;
            }
            for (int d = 0; d < 4; d++) {
                u32 to = cell + steps[d];
                int left = (int)(queue[head] & 15) - (grid[to] - '0');
                if (left > best[to]) {
                    best[to] = left;
                    queue[tail++] = to << 4 | left;
                }
            }
        }
    }
    puts("-1");
}

/* The pads of one letter form a list, which is used once. */
static void abc184e(void) {
    h = number();
    w = number();
    read_grid(1, '#', 1);
    u32 *queue = words(cells);
    unsigned char *seen = calloc(cells, 1);
    u32 *next_pad = malloc(cells * sizeof *next_pad);
    u32 pads[26] = {0};
    u32 head = 0;
    u32 tail = 0;
    for (u32 p = 0; p < cells; p++) {
        if (grid[p] >= 'a') {
            next_pad[p] = pads[grid[p] - 'a'];
            pads[grid[p] - 'a'] = p;
        } else if (grid[p] == 'S') {
            seen[p] = 1;
            queue[tail++] = p;
        } else {
            seen[p] = grid[p] == '#';
        }
    }
    const int steps[4] = {1, -1, stride, -stride};
    for (int moves = 0; head < tail; moves++) {
        for (u32 last = tail; head < last; head++) {
            u32 cell = queue[head];
            if (grid[cell] == 'G') {
                printf("%d\n", moves);
                return;
            }
            if (grid[cell] >= 'a') {
                for (u32 p = pads[grid[cell] - 'a']; p; p = next_pad[p]) {
                    if (!seen[p]) {
                        seen[p] = 1;
                        queue[tail++] = p;
                    }
                }
                pads[grid[cell] - 'a'] = 0;
            }
            for (int d = 0; d < 4; d++) {
                if (!seen[cell + steps[d]]) {
                    seen[cell + steps[d]] = 1;
                    queue[tail++] = cell + steps[d];
                }
            }
        }
    }
    puts("-1");
}

/* A state is a cell and the position of the switch. */
static void abc420d(void) {
    h = number();
    w = number();
    read_grid(1, '#', 1);
    u32 *queue = words(2 * cells);
    unsigned char *shut = malloc(cells); /* bit n: blocked or seen with the switch in position n */
    u32 head = 0;
    u32 tail = 0;
    for (u32 p = 0; p < cells; p++) {
        shut[p] = grid[p] == '#' ? 3 : grid[p] == 'o' ? 2 : grid[p] == 'x' || grid[p] == 'S';
        if (grid[p] == 'S') {
            queue[tail++] = p << 1;
        }
    }
    const int steps[4] = {1, -1, stride, -stride};
    for (int moves = 0; head < tail; moves++) {
        for (u32 last = tail; head < last; head++) {
            u32 cell = queue[head] >> 1;
            if (grid[cell] == 'G') {
                printf("%d\n", moves);
                return;
            }
            for (int d = 0; d < 4; d++) {
                u32 to = cell + steps[d];
                u32 flipped = (queue[head] & 1) ^ (grid[to] == '?');
                if (!(shut[to] >> flipped & 1)) {
                    shut[to] |= 1 << flipped;
                    queue[tail++] = to << 1 | flipped;
                }
            }
        }
    }
    puts("-1");
}

/* A state is a cell and a mask of six keys. */
static void boj1194(void) {
    h = number();
    w = number();
    read_grid(1, '#', 1);
    uint64_t *seen = calloc(cells, 8);
    u32 *queue = words(cells * 64);
    u32 head = 0;
    u32 tail = 0;
    queue[tail++] = find('0') << 6;
    for (int moves = 1; head < tail; moves++) {
        for (u32 last = tail; head < last; head++) {
            for (int d = 0; d < 4; d++) {
                u32 to = (queue[head] >> 6) + step[d];
                u32 keys = queue[head] & 63;
                u32 c = grid[to];
                if (c == '#') {
                    continue;
                }
                if (c == '1') {
                    printf("%d\n", moves);
                    return;
                }
                if (c >= 'a') {
                    keys |= 1 << (c - 'a');
                } else if (c >= 'A' && !(keys >> (c - 'A') & 1)) {
                    continue;
                }
                if (!(seen[to] >> keys & 1)) {
                    seen[to] |= 1ull << keys;
                    queue[tail++] = to << 6 | keys;
                }
            }
        }
    }
    puts("-1");
}

/* A state is a cell and the smell, or on purple, the way in. */
static void usaco_dream(void) {
    h = number();
    w = number();
    read_grid(1, '0', 2);
    unsigned char *seen = calloc(cells, 1);
    u32 *queue = words(cells * 4);
    u32 head = 0;
    u32 tail = 0;
    u32 goal = h * stride + w;
    queue[tail++] = (stride + 1) << 2;
    seen[stride + 1] = 1;
    for (int moves = 0; head < tail; moves++) {
        for (u32 last = tail; head < last; head++) {
            u32 at = queue[head] >> 2;
            u32 tag = queue[head] & 3;
            u32 purple = grid[at] == '4';
            u32 smell = !purple && tag;
            if (at == goal) {
                printf("%d\n", moves);
                return;
            }
            int slides = purple && grid[at + step[tag]] != '0' && grid[at + step[tag]] != '3';
            for (u32 d = slides ? tag : 0; d < (slides ? tag + 1 : 4); d++) {
                u32 to = at + step[d];
                u32 c = grid[to];
                u32 next = c == '4' ? d : smell | (c == '2');
                if (c == '0' || (c == '3' && !smell) || seen[to] >> next & 1) {
                    continue;
                }
                seen[to] |= 1 << next;
                queue[tail++] = to << 2 | next;
            }
        }
    }
    puts("-1");
}

/* One queue holds the fire and the walker, and the fire moves first. */
static void boj4179(void) {
    h = number();
    w = number();
    read_grid(1, '!', 1);
    u32 *queue = words(2 * cells);
    u32 head = 0;
    u32 tail = 0;
    u32 walkers = 1;
    for (u32 p = 0; p < cells; p++) {
        if (grid[p] == 'F') {
            queue[tail++] = p << 1;
        }
    }
    queue[tail++] = find('J') << 1 | 1;
    for (int minutes = 1; walkers; minutes++) {
        for (u32 last = tail; head < last; head++) {
            u32 is_walker = queue[head] & 1;
            walkers -= is_walker;
            for (int d = 0; d < 4; d++) {
                u32 to = (queue[head] >> 1) + step[d];
                if (grid[to] == '!' && is_walker) {
                    printf("%d\n", minutes);
                    return;
                }
                if (grid[to] == '.') {
                    grid[to] = '#';
                    walkers += is_walker;
                    queue[tail++] = to << 1 | is_walker;
                }
            }
        }
    }
    puts("IMPOSSIBLE");
}

/* As boj14442, but a walker who meets a wall at night waits one turn in the queue. */
static void boj16933(void) {
    h = number();
    w = number();
    int breaks = number();
    read_grid(1, '0' + 64, 1);
    signed char *best = calloc(cells, 1);
    u32 *queue = words(cells * 2 * (breaks + 1));
    u32 head = 0;
    u32 tail = 0;
    u32 goal = h * stride + w;
    best[stride + 1] = breaks + 1;
    queue[tail++] = (stride + 1) << 4 | (breaks + 1);
    for (int turn = 1; head < tail; turn++) {
        for (u32 last = tail; head < last; head++) {
            u32 at = queue[head] >> 4;
            u32 waits = 0;
            if (at == goal) {
                printf("%d\n", turn);
                return;
            }
            for (int d = 0; d < 4; d++) {
                u32 to = at + step[d];
                int left = (int)(queue[head] & 15) - (grid[to] - '0');
                if (left <= best[to]) {
                    continue;
                }
                if (grid[to] == '1' && !(turn & 1)) {
                    waits = 1;
                } else {
                    best[to] = left;
                    queue[tail++] = to << 4 | left;
                }
            }
            if (waits) {
                queue[tail++] = queue[head];
            }
        }
    }
    puts("-1");
}

/* As boj14442, with leaps in place of wall breaks. */
static void boj1600(void) {
    int leaps = number();
    w = number();
    h = number();
    read_grid(2, '1', 2);
    const int s = stride;
    const int by[12] = {1,      s,      -1,        -s,        s + 2,     s - 2,
                        -s + 2, -s - 2, 2 * s + 1, 2 * s - 1, 1 - 2 * s, -1 - 2 * s};
    signed char *best = malloc(cells);
    for (size_t p = 0; p < cells; p++) {
        best[p] = grid[p] == '1' ? 64 : 0;
    }
    u32 *queue = words(cells * (leaps + 1));
    u32 head = 0;
    u32 tail = 0;
    u32 goal = (h + 1) * s + w + 1;
    best[2 * s + 2] = leaps + 1;
    queue[tail++] = (2 * s + 2) << 5 | (leaps + 1);
    for (int moves = 0; head < tail; moves++) {
        for (u32 last = tail; head < last; head++) {
            if (queue[head] >> 5 == goal) {
                printf("%d\n", moves);
                return;
            }
            for (int d = 0; d < 12; d++) {
                u32 to = (queue[head] >> 5) + by[d];
                int left = (int)(queue[head] & 31) - (d > 3);
                if (left > best[to]) {
                    best[to] = left;
                    queue[tail++] = to << 5 | left;
                }
            }
        }
    }
    puts("-1");
}

/* Two queues, one for steps and one for turns, are each in order of cost. */
static void aoc2024_16(void) {
    read_bare_grid('#');
    u32 *cost = filled(cells * 16, 255);
    u32 *queue[2] = {words(cells * 8), words(cells * 8)};
    u32 head[2] = {0};
    u32 tail[2] = {0};
    cost[queue[0][tail[0]++] = find('S') << 2] = 0;
    for (;;) {
        int q = head[0] == tail[0] ||
                (head[1] < tail[1] && cost[queue[1][head[1]]] < cost[queue[0][head[0]]]);
        u32 state = queue[q][head[q]++];
        u32 at = state >> 2;
        u32 d = state & 3;
        u32 now = cost[state];
        if (grid[at] == 'E') {
            printf("%u\n", now);
            return;
        }
        u32 ahead = (at + step[d]) << 2 | d;
        if (grid[ahead >> 2] != '#' && now + 1 < cost[ahead]) {
            cost[ahead] = now + 1;
            queue[0][tail[0]++] = ahead;
        }
        for (u32 turn = 1; turn < 4; turn += 2) {
            u32 turned = at << 2 | ((d + turn) & 3);
            if (now + 1000 < cost[turned]) {
                cost[turned] = now + 1000;
                queue[1][tail[1]++] = turned;
            }
        }
    }
}

/* A state is a cell and an axis; a move is a whole run. Costs go round 32 buckets. */
static void aoc2023_17(void) {
    read_bare_grid(0);
    u32 *cost = filled(cells * 8, 255);
    u32 *bucket[32];
    u32 size[32] = {0};
    u32 goal = h * stride + w;
    for (int b = 0; b < 32; b++) {
        bucket[b] = words(cells * 2);
    }
    for (u32 axis = 0; axis < 2; axis++) {
        cost[bucket[0][size[0]++] = (stride + 1) << 1 | axis] = 0;
    }
    for (u32 now = 0;; size[now++ & 31] = 0) {
        for (u32 i = 0; i < size[now & 31]; i++) {
            u32 state = bucket[now & 31][i];
            u32 axis = state & 1;
            if (cost[state] != now) {
                continue;
            }
            if (state >> 1 == goal) {
                printf("%u\n", now);
                return;
            }
            for (u32 d = axis; d < 4; d += 2) {
                for (u32 n = 0, to = state >> 1, total = now; n < 3 && grid[to += step[d]]; n++) {
                    u32 next = to << 1 | !axis;
                    if ((total += grid[to] - '0') < cost[next]) {
                        cost[next] = total;
                        bucket[total & 31][size[total & 31]++] = next;
                    }
                }
            }
        }
    }
}

/* Every cell that the walker can be on, minute by minute. Rows are stored twice over, so that
 * wrapping is an offset. */
static void aoc2022_24(void) {
    read_bare_grid('#');
    const int rows = h - 2;
    const int columns = w - 2;
    const int s = columns + 2;
    const int wide = 2 * columns;
    unsigned char *twice = malloc((size_t)rows * wide);
    unsigned char *now = calloc(h, s);
    unsigned char *next = calloc(h, s);
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < wide; c++) {
            twice[r * wide + c] = grid[(r + 2) * stride + 2 + c % columns];
        }
    }
    now[1] = next[1] = 1;
    for (int minute = 1;; minute++) {
        if (now[rows * s + columns]) {
            printf("%d\n", minute);
            return;
        }
        for (int r = 0; r < rows; r++) {
            const unsigned char *restrict left = twice + r * wide + minute % columns;
            const unsigned char *restrict right = twice + r * wide + columns - minute % columns;
            const unsigned char *restrict up = twice + (r + minute) % rows * wide;
            const unsigned char *restrict down = twice + (r + rows - minute % rows) % rows * wide;
            const unsigned char *restrict was = now + (r + 1) * s + 1;
            unsigned char *restrict is = next + (r + 1) * s + 1;
            for (int c = 0; c < columns; c++) {
                is[c] = (was[c] | was[c - 1] | was[c + 1] | was[c - s] | was[c + s]) &
                        (left[c] != '<') & (right[c] != '>') & (up[c] != '^') & (down[c] != 'v');
            }
        }
        unsigned char *swap = now;
        now = next;
        next = swap;
    }
}

/* A plain search of a padded block of 32 x 32 x 32. */
static void poj2251(void) {
    static unsigned char block[32 * 32 * 32];
    static u32 queue[32 * 32 * 32];
    const int by[6] = {1, -1, 32, -32, 1024, -1024};
    for (int floors; (floors = number());) {
        h = number();
        w = number();
        memset(block, '#', sizeof block);
        for (int row = 0; row < floors * h; row++, in += w) {
            skip_space();
            memcpy(block + (row / h + 1) * 1024 + (row % h + 1) * 32 + 1, in, w);
        }
        u32 head = 0;
        u32 tail = 0;
        u32 minutes = 0;
        u32 found = 0;
        queue[tail++] = (unsigned char *)memchr(block, 'S', sizeof block) - block;
        while (head < tail && !found) {
            minutes++;
            for (u32 last = tail; head < last; head++) {
                for (int d = 0; d < 6; d++) {
                    u32 to = queue[head] + by[d];
                    found |= block[to] == 'E';
                    if (block[to] == '.') {
                        block[to] = '#';
                        queue[tail++] = to;
                    }
                }
            }
        }
        if (found) {
            printf("Escaped in %u minute(s).\n", minutes);
        } else {
            puts("Trapped!");
        }
    }
}

/* All that a cost reaches for free, then all that one warp adds. */
static void abc176d(void) {
    h = number();
    w = number();
    int place[4];
    for (int i = 0; i < 4; i++) {
        place[i] = number() + 1;
    }
    read_grid(2, '#', 1);
    u32 *queue = words(cells);
    u32 head = 0;
    u32 tail = 0;
    u32 goal = place[2] * stride + place[3];
    grid[queue[tail++] = place[0] * stride + place[1]] = '#';
    for (int warps = 0; head < tail; warps++) {
        u32 first = head;
        for (; head < tail; head++) {
            for (int d = 0; d < 4; d++) {
                if (grid[queue[head] + step[d]] == '.') {
                    grid[queue[tail++] = queue[head] + step[d]] = '#';
                }
            }
        }
        if (grid[goal] == '#') {
            printf("%d\n", warps);
            return;
        }
        for (; first < head; first++) {
            for (int r = -2; r <= 2; r++) {
                for (int c = -2; c <= 2; c++) {
                    if (grid[queue[first] + r * stride + c] == '.') {
                        grid[queue[tail++] = queue[first] + r * stride + c] = '#';
                    }
                }
            }
        }
    }
    puts("-1");
}

/* Queues the cells that the arrows lead over, and returns the new tail of the queue. */
static inline u32 follow_arrows(u32 p, const int *arrow, u32 *queue, u32 tail) {
    for (u32 a; (a = grid[p]); p += arrow[a]) {
        grid[p] = 0;
        queue[tail++] = p;
    }
    return tail;
}

/* Each round follows the arrows for free from all that adjoins the round before. */
static void leetcode1368(void) {
    in = strstr(in, "[[") + 2;
    w = (strchr(in, ']') - in + 1) / 2;
    h = (end - in + 1) / (2 * w + 2);
    frame(1, 0);
    for (int r = 0; r < h; r++) {
        for (int c = 0; c < w; c++) {
            grid[(r + 1) * stride + c + 1] = in[r * (2 * w + 2) + 2 * c] - '0';
        }
    }
    const int arrow[5] = {0, 1, -1, stride, -stride};
    u32 *queue = words(cells);
    u32 head = 0;
    u32 tail = 0;
    u32 goal = h * stride + w;
    tail = follow_arrows(stride + 1, arrow, queue, tail);
    int cost = 0;
    for (; grid[goal]; cost++) {
        for (u32 last = tail; head < last; head++) {
            for (int d = 0; d < 4; d++) {
                tail = follow_arrows(queue[head] + step[d], arrow, queue, tail);
            }
        }
    }
    printf("%d\n", cost);
}

/* Queues a state unless it was seen, and returns the new tail of the queue. */
static inline u32 visit_pair(u32 box, u32 at, unsigned char *seen, u32 *queue, u32 tail) {
    if (!seen[box * cells + at]) {
        seen[box * cells + at] = 1;
        queue[tail++] = box << 16 | at;
    }
    return tail;
}

/* A state is the box's cell and the walker's. */
static void leetcode1263(void) {
    in = strstr(in, "[[") + 3;
    w = (strchr(in, ']') - in + 2) / 4;
    h = (end - in + 2) / (4 * w + 2);
    frame(1, '#');
    for (int r = 0; r < h; r++) {
        for (int c = 0; c < w; c++) {
            grid[(r + 1) * stride + c + 1] = in[r * (4 * w + 2) + 4 * c];
        }
    }
    unsigned char *seen = calloc(cells, cells);
    u32 *queue = words(cells * cells);
    u32 *pushed = words(8 * cells);
    u32 tail = 0;
    u32 waiting = 0;
    pushed[waiting++] = find('B') << 16 | find('S');
    for (int pushes = 1; waiting; pushes++) {
        for (tail = 0; waiting;) {
            u32 state = pushed[--waiting];
            tail = visit_pair(state >> 16, state & 0xffff, seen, queue, tail);
        }
        for (u32 head = 0; head < tail; head++) {
            for (int d = 0; d < 4; d++) {
                u32 box = queue[head] >> 16;
                u32 to = (queue[head] & 0xffff) + step[d];
                if (to != box) {
                    if (grid[to] != '#') {
                        tail = visit_pair(box, to, seen, queue, tail);
                    }
                } else if (grid[box + step[d]] == 'T') {
                    printf("%d\n", pushes);
                    return;
                } else if (grid[box + step[d]] != '#') {
                    pushed[waiting++] = (box + step[d]) << 16 | to;
                }
            }
        }
    }
    puts("-1");
}

/* Distances between the sweets, then Held and Karp. */
static void abc301e(void) {
    h = number();
    w = number();
    const int limit = number();
    const int far = 1 << 29;
    read_grid(1, '#', 1);
    u32 spot[20];
    u32 *queue = words(cells);
    int n = 0;
    int between[20][20];
    int *distance = malloc(cells * 4);
    int best = -1;
    for (u32 p = 0; p < cells; p++) {
        if (grid[p] == 'o') {
            spot[n++] = p;
        }
    }
    spot[n] = find('S');
    spot[n + 1] = find('G');
    for (int i = 0; i <= n; i++) {
        for (size_t p = 0; p < cells; p++) {
            distance[p] = grid[p] == '#' ? -1 : far;
        }
        distance[queue[0] = spot[i]] = 0;
        for (u32 head = 0, tail = 1; head < tail; head++) {
            for (int d = 0; d < 4; d++) {
                if (distance[queue[head] + step[d]] == far) {
                    distance[queue[tail++] = queue[head] + step[d]] = distance[queue[head]] + 1;
                }
            }
        }
        for (int j = 0; j < n + 2; j++) {
            between[i][j] = distance[spot[j]];
        }
    }
    if (between[n][n + 1] <= limit) {
        best = 0;
    }
    int *ending = malloc(sizeof(int) * n << n);
    for (u32 set = 1; set < 1u << n; set++) {
        for (u32 lasts = set; lasts; lasts &= lasts - 1) {
            int last = __builtin_ctz(lasts);
            int rest = set ^ 1 << last;
            int least = rest ? far : between[n][last];
            for (u32 others = rest; others; others &= others - 1) {
                int total =
                    ending[rest * n + __builtin_ctz(others)] + between[last][__builtin_ctz(others)];
                if (total < least) {
                    least = total;
                }
            }
            ending[set * n + last] = least;
            if (least + between[last][n + 1] <= limit && __builtin_popcount(set) > best) {
                best = __builtin_popcount(set);
            }
        }
    }
    printf("%d\n", best);
}

/* A state is a cell, the keys held and the snakes killed; a kill waits one round in the queue. */
static void hdu5025(void) {
    u32 *seen = words(102 * 102 * 10);
    u32 *queue = words(102 * 102 * 10 * 32 * 2);
    while ((h = w = number())) {
        u32 needed = number();
        u32 head = 0;
        u32 tail = 0;
        u32 snakes = 0;
        int answer = 0;
        read_grid(1, '#', 1);
        for (size_t p = 0; p < cells; p++) {
            if (grid[p] == 'S') {
                grid[p] = snakes++;
            }
        }
        memset(seen, 0, cells * 40);
        queue[tail++] = find('K') << 10;
        for (int minutes = 1; head < tail && !answer; minutes++) {
            for (u32 last = tail; head < last; head++) {
                u32 state = queue[head];
                if (state & 512) {
                    queue[tail++] = state ^ 512;
                    continue;
                }
                for (int d = 0; d < 4; d++) {
                    u32 to = (state >> 10) + step[d];
                    u32 c = grid[to];
                    u32 keys = state >> 5 & 15;
                    u32 killed = state & 31;
                    u32 fights = 0;
                    if (c == '#') {
                        continue;
                    }
                    if (c == 'T' && keys >= needed) {
                        answer = minutes;
                    }
                    if (c < 5) {
                        fights = !(killed >> c & 1);
                        killed |= 1 << c;
                    }
                    keys += c == '1' + keys;
                    if (seen[to * 10 + keys] >> killed & 1) {
                        continue;
                    }
                    seen[to * 10 + keys] |= 1u << killed;
                    queue[tail++] = to << 10 | fights << 9 | keys << 5 | killed;
                }
            }
        }
        if (answer) {
            printf("%d\n", answer);
        } else {
            puts("impossible");
        }
    }
}

/* One flood, in which each door is parked until enough keys are held. */
static void ecoo17r2p2(void) {
    u32 *stack = words(1002 * 1002);
    u32 *next_parked = words(1002 * 1002);
    while (has_more()) {
        h = w = number();
        read_grid(1, '#', 1);
        u32 top = 0;
        u32 keys = 0;
        u32 treasures = 0;
        u32 parked[10] = {0};
        grid[stack[top++] = find('S')] = '#';
        while (top) {
            for (u32 at = stack[--top], d = 0; d < 4; d++) {
                u32 to = at + step[d];
                u32 c = grid[to];
                if (c == '#') {
                    continue;
                }
                grid[to] = '#';
                treasures += c == 'T';
                if (c == 'K' && ++keys < 10) {
                    for (u32 door = parked[keys]; door; door = next_parked[door]) {
                        stack[top++] = door;
                    }
                }
                if (c - '1' < 9 && c - '0' > keys) {
                    next_parked[to] = parked[c - '0'];
                    parked[c - '0'] = to;
                } else {
                    stack[top++] = to;
                }
            }
        }
        printf("%u\n", treasures);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*solve)(void);
    } problems[] = {
        {"boj14442", boj14442},     {"abc184e", abc184e},           {"abc420d", abc420d},
        {"boj1194", boj1194},       {"usaco-dream", usaco_dream},   {"boj4179", boj4179},
        {"boj16933", boj16933},     {"boj1600", boj1600},           {"aoc2024-16", aoc2024_16},
        {"aoc2023-17", aoc2023_17}, {"aoc2022-24", aoc2022_24},     {"poj2251", poj2251},
        {"abc176d", abc176d},       {"leetcode1368", leetcode1368}, {"leetcode1263", leetcode1263},
        {"abc301e", abc301e},       {"hdu5025", hdu5025},           {"ecoo17r2p2", ecoo17r2p2},
    };
    for (size_t i = 0; argc == 2 && i < sizeof problems / sizeof *problems; i++) {
        if (strcmp(argv[1], problems[i].name) == 0) {
            map_input();
            problems[i].solve();
            return 0;
        }
    }
    fputs("usage: shelf PROBLEM < FILE\n", stderr);
    return 2;
}
