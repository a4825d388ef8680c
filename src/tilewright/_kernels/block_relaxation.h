/* Bellman-Ford on one block of 16×16 cells, a row of cells at a time.
 *
 * The file that includes this defines NAME, TARGET, the type Vector of LANES 32-bit lanes, and:
 *
 *   v_load, v_store, v_splat, v_add, v_sub, v_mul, v_and, v_or, v_shift_left, v_shift_right
 *   v_min (unsigned), v_max (signed), v_equal (a mask), v_lane_bits (of a mask), v_is_zero
 *   v_first, v_last       that lane in every lane
 *   v_before(a, b)        b moved up by a lane, after the last lane of a
 *   v_after(a, b)         a moved down by a lane, before the first lane of b
 *   v_facing, v_halves    as `facing` and `halves` below, for the levels within one vector
 */
#include <math.h>
#include <string.h>

#include "bits.h"

#ifdef _MSC_VER
#define INLINE static __forceinline TARGET
#else
#define INLINE static inline __attribute__((always_inline)) TARGET
#endif

enum { SIDE = TW_BLOCK_SIDE, PARTS = SIDE / LANES, ALL_ROWS = (1 << SIDE) - 1, LEVELS = 4 };
enum { NORTH, NORTH_EAST, EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST, HEADINGS };

static const int OFFSETS[HEADINGS] = {-SIDE, 1 - SIDE, 1, SIDE + 1, SIDE, SIDE - 1, -1, -SIDE - 1};
static const int32_t LANE_NUMBERS[SIDE] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
static const int32_t LANE_BITS[SIDE] = {
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768,
};

/* Arithmetic on a row, which is as many vectors as sixteen cells need. */

typedef struct {
    Vector part[PARTS];
} Row;

#define RETURN_ROW(vector) \
    Row result; \
    for (int i = 0; i < PARTS; i++) result.part[i] = vector; \
    return result

INLINE Row load(const int32_t* cells) { RETURN_ROW(v_load(cells + i * LANES)); }
INLINE Row splat(int32_t value) { RETURN_ROW(v_splat(value)); }
INLINE Row add(Row a, Row b) { RETURN_ROW(v_add(a.part[i], b.part[i])); }
INLINE Row subtract(Row a, Row b) { RETURN_ROW(v_sub(a.part[i], b.part[i])); }
INLINE Row times(Row a, int32_t b) { RETURN_ROW(v_mul(a.part[i], v_splat(b))); }
INLINE Row masked(Row a, int32_t b) { RETURN_ROW(v_and(a.part[i], v_splat(b))); }
INLINE Row either(Row a, Row b) { RETURN_ROW(v_or(a.part[i], b.part[i])); }
INLINE Row shift_left(Row a, int bits) { RETURN_ROW(v_shift_left(a.part[i], bits)); }
INLINE Row shift_right(Row a, int bits) { RETURN_ROW(v_shift_right(a.part[i], bits)); }
INLINE Row lesser(Row a, Row b) { RETURN_ROW(v_min(a.part[i], b.part[i])); }
INLINE Row greater(Row a, Row b) { RETURN_ROW(v_max(a.part[i], b.part[i])); }
INLINE Row equal(Row a, Row b) { RETURN_ROW(v_equal(a.part[i], b.part[i])); }

/* Each cell's neighbor. The row's ends come round, but the steps between them are infinite. */
INLINE Row west_of(Row a) { RETURN_ROW(v_before(a.part[(i + PARTS - 1) % PARTS], a.part[i])); }
INLINE Row east_of(Row a) { RETURN_ROW(v_after(a.part[i], a.part[(i + 1) % PARTS])); }

INLINE void store(int32_t* cells, Row a) {
    for (int i = 0; i < PARTS; i++) v_store(cells + i * LANES, a.part[i]);
}

INLINE int is_same(Row a, Row b) {
    Vector difference = v_sub(a.part[0], b.part[0]);
    for (int i = 1; i < PARTS; i++) difference = v_or(difference, v_sub(a.part[i], b.part[i]));
    return v_is_zero(difference);
}

INLINE unsigned lane_bits(Row mask) {
    unsigned bits = 0;
    for (int i = 0; i < PARTS; i++) bits |= v_lane_bits(mask.part[i]) << i * LANES;
    return bits;
}

/* At each level, a row is cut into groups of 2 << level cells, and each group into two halves. */

/* Every cell takes the nearest cell of the other half of its group. */
INLINE Row facing(Row a, int level) {
    int half = (1 << level) / LANES;
    RETURN_ROW(!half     ? v_facing(a.part[i], level)
               : i & half ? v_last(a.part[(i & -half) - 1])
                          : v_first(a.part[(i & -half) + half]));
}

/* The left half of every group from one row, and the right half from another. */
INLINE Row halves(Row left, Row right, int level) {
    int half = (1 << level) / LANES;
    RETURN_ROW(!half     ? v_halves(left.part[i], right.part[i], level)
               : i & half ? right.part[i]
                          : left.part[i]);
}

INLINE int32_t highest_of(Row a) {
    int32_t lanes[LANES];
    Vector highest = a.part[0];
    for (int i = 1; i < PARTS; i++) highest = v_max(highest, a.part[i]);
    for (int level = 0; 1 << level < LANES; level++)
        highest = v_max(highest, v_facing(highest, level));
    v_store(lanes, highest);
    return lanes[0];
}

INLINE int32_t lowest_of(Row a) { return -highest_of(subtract(splat(0), a)); }

/* Steps */

static TARGET void unpack(TwSteps* steps, const int32_t* packed, int32_t straight,
                          int32_t diagonal) {
    for (int first = 0; first < TW_BLOCK_AREA; first += SIDE) {
        Row cells = load(packed + first), costs = shift_right(cells, TW_COST_SHIFT);
        Row lengths[2] = {times(costs, straight), times(costs, diagonal)};
        for (int heading = 0; heading < HEADINGS; heading++) {
            Row closed = masked(shift_left(cells, 30 - heading), TW_UNREACHED);
            store(steps->into[heading] + first, either(lengths[heading & 1], closed));
        }
    }
}

/* What each cell adds to the distance of its neighbor at a heading. Toward the sources that is
 * the step into the neighbor, so the same table serves at an offset. */
INLINE const int32_t* steps_from(const TwSteps* steps, int heading, int toward) {
    return toward ? steps->into[heading ^ 4] + OFFSETS[heading] : steps->into[heading];
}

/* Relaxation */

typedef struct {
    int32_t* distances;
    const int32_t* steps[HEADINGS];
    /* For each row and level, the cost along the row to each cell from the one that it faces. */
    Row runs[SIDE][LEVELS];
    unsigned has_runs;
} Block;

/* Doubles the length of the runs that come into each half from the west and from the east. */
INLINE Row lengthen_runs(Row* west, Row* east, int level) {
    Row inner = halves(*east, *west, level), outer = halves(*west, *east, level);
    Row across = lesser(add(inner, facing(outer, level)), splat(TW_UNREACHED));
    *west = halves(outer, across, level);
    *east = halves(across, outer, level);
    return inner;
}

/* Relaxes every run along a row, both ways at once. A way from the other half of a group passes
 * that half's nearest cell, whose distance the level before has settled. */
INLINE Row settle_row(Block* block, int row, Row distances) {
    Row* runs = block->runs[row];
    if (!(block->has_runs >> row & 1)) {
        Row west = load(block->steps[WEST] + row * SIDE);
        Row east = load(block->steps[EAST] + row * SIDE);
        runs[0] = lengthen_runs(&west, &east, 0);
        runs[1] = lengthen_runs(&west, &east, 1);
        runs[2] = lengthen_runs(&west, &east, 2);
        runs[3] = lengthen_runs(&west, &east, 3);
        block->has_runs |= 1u << row;
    }
    distances = lesser(distances, add(facing(distances, 0), runs[0]));
    distances = lesser(distances, add(facing(distances, 1), runs[1]));
    distances = lesser(distances, add(facing(distances, 2), runs[2]));
    distances = lesser(distances, add(facing(distances, 3), runs[3]));
    store(block->distances + row * SIDE, distances);
    return distances;
}

/* Passes down or up the block, from each of the `changed` rows for as long as the next improves.
 * Returns the rows that improved. */
INLINE unsigned sweep(Block* block, unsigned changed, int is_downward) {
    const int32_t* straight = block->steps[is_downward ? NORTH : SOUTH];
    const int32_t* west = block->steps[is_downward ? NORTH_WEST : SOUTH_WEST];
    const int32_t* east = block->steps[is_downward ? NORTH_EAST : SOUTH_EAST];
    int end = is_downward ? SIDE - 1 : 0;
    unsigned improved = 0;
    while (changed) {
        int row = is_downward ? tw_lowest_bit(changed) : tw_highest_bit(changed);
        Row previous = load(block->distances + row * SIDE);
        for (changed &= ~(1u << row); row != end; changed &= ~(1u << row)) {
            row += is_downward ? 1 : -1;
            int first = row * SIDE;
            Row old = load(block->distances + first);
            Row best = lesser(lesser(old, add(previous, load(straight + first))),
                              lesser(add(west_of(previous), load(west + first)),
                                     add(east_of(previous), load(east + first))));
            if (is_same(best, old)) break;
            previous = settle_row(block, row, best);
            improved |= 1u << row;
        }
    }
    return improved;
}

INLINE void read_rim(const int32_t* distances, int last_row, int last_col, int32_t rim[4][SIDE]) {
    store(rim[0], load(distances));
    store(rim[2], load(distances + last_row * SIDE));
    for (int row = 0; row < SIDE; row++) {
        rim[1][row] = distances[row * SIDE + last_col];
        rim[3][row] = distances[row * SIDE];
    }
}

/* Brings a block to its fixed point, given the rows that have changed since it was last there. */
static TARGET void relax(int32_t* distances, const TwSteps* steps, int toward,
                         unsigned changed_rows, int last_row, int last_col, TwRim* rim) {
    Block block;
    int32_t old_rim[4][SIDE];
    block.distances = distances;
    block.has_runs = 0;
    for (int heading = 0; heading < HEADINGS; heading++)
        block.steps[heading] = steps_from(steps, heading, toward);
    read_rim(distances, last_row, last_col, old_rim);

    for (unsigned rows = changed_rows; rows; rows &= rows - 1) {
        int row = tw_lowest_bit(rows);
        settle_row(&block, row, load(distances + row * SIDE));
    }
    /* Starting from the nearer end saves a pass. */
    unsigned downward = changed_rows, upward = changed_rows;
    if (lowest_of(load(distances)) > lowest_of(load(distances + last_row * SIDE))) {
        downward |= sweep(&block, upward, 0);
        upward = 0;
    }
    while (downward) {
        upward |= sweep(&block, downward, 1);
        downward = sweep(&block, upward, 0);
        upward = 0;
    }

    read_rim(distances, last_row, last_col, rim->distances);
    Row highest = splat(0);
    for (int first = 0; first < TW_BLOCK_AREA; first += SIDE)
        highest = greater(highest, masked(load(distances + first), TW_UNREACHED - 1));
    rim->highest = highest_of(highest);
    for (int side = 0; side < 4; side++) {
        Row is_old = equal(load(rim->distances[side]), load(old_rim[side]));
        rim->improved[side] = lane_bits(is_old) ^ ALL_ROWS;
    }
}

/* Estimates */

INLINE Row separation(Row places, int32_t goal, int32_t around, int32_t farthest) {
    Row apart = greater(subtract(places, splat(goal)), subtract(splat(goal), places));
    return lesser(lesser(apart, subtract(splat(around), apart)), splat(farthest));
}

/* Places along an axis, in half cells if the lines across it are staggered. */
INLINE Row places_of(Row along, Row across, int32_t is_staggered, int32_t shifted_parity) {
    Row shift = masked(add(across, splat(1 + shifted_parity)), is_staggered);
    return add(shift_left(along, is_staggered), shift);
}

INLINE Row open_ground_bound(Row downs, Row rights, const TwEnds* ends, const TwEstimates* map) {
    if (ends->count > TW_MAX_AIMED_CELLS) return splat(0);
    Row nearest = splat(TW_UNREACHED);
    for (int end = 0; end < ends->count; end++) {
        Row down = separation(downs, ends->down[end], map->height, map->farthest);
        Row right = separation(rights, ends->right[end], map->width, map->farthest);
        Row steep = add(times(down, map->steep_down), times(right, map->steep_right));
        Row shallow = add(times(down, map->shallow_down), times(right, map->shallow_right));
        nearest = lesser(nearest, greater(steep, shallow));
    }
    return nearest;
}

INLINE int32_t landmark_bound(int row, int col, int32_t packed, const TwEstimates* map) {
    /* The line past a seam is the first line again. */
    ptrdiff_t cell = (ptrdiff_t)(row < map->rows ? row : 0) * map->cols;
    Row here = load(map->potentials + TW_POTENTIALS * (cell + (col < map->cols ? col : 0)));
    Row bounds = subtract(load(map->lowest_at_goals), here);
    if (map->is_two_sided) {
        Row before = subtract(here, splat((packed >> TW_COST_SHIFT) * map->straight));
        bounds = greater(bounds, subtract(before, load(map->highest_before_goals)));
    }
    return highest_of(bounds);
}

/* The place in the heap for some improved `cells` of one side, which begins at `row` and `col`.
 * Its upper half is their least key. Its lower half is the side's least estimate, so that of
 * equally good blocks the one nearest to the end ahead comes first. */
static TARGET uint64_t priority(const TwRim* rim, int side, unsigned cells, int row, int col,
                                const int32_t* packed, const TwEstimates* map) {
    int is_column = side & 1;
    Row keys = load(rim->distances[side]), ahead = splat(0);
    if (map) {
        Row rows = add(splat(row), masked(load(LANE_NUMBERS), -is_column));
        Row cols = add(splat(col), masked(load(LANE_NUMBERS), is_column - 1));
        Row downs = places_of(rows, cols, map->staggers_cols, map->shifted_parity);
        Row rights = places_of(cols, rows, map->staggers_rows, map->shifted_parity);
        ahead = open_ground_bound(downs, rights, &map->ahead, map);
        if (map->behind.count)
            keys = add(keys, subtract(keys, open_ground_bound(downs, rights, &map->behind, map)));
    }
    if (map && map->potentials) {
        int32_t bounds[SIDE] = {0};
        for (unsigned rest = cells; rest; rest &= rest - 1) {
            int lane = tw_lowest_bit(rest);
            bounds[lane] = is_column ? landmark_bound(row + lane, col, packed[lane * SIDE], map)
                                     : landmark_bound(row, col + lane, packed[lane], map);
        }
        ahead = greater(ahead, load(bounds));
    }
    Row is_left_out = equal(masked(load(LANE_BITS), (int32_t)cells), splat(0));
    keys = lesser(either(add(keys, ahead), is_left_out), splat(INT32_MAX));
    return (uint64_t)lowest_of(keys) << 32 | (uint32_t)lowest_of(ahead);
}

/* The least sum of one cell's distances in two frontiers, and the first cell that has it. */
static TARGET int32_t lowest_sum(const int32_t* first, const int32_t* second, int* slot) {
    Row sums = splat(TW_UNREACHED);
    for (int cell = 0; cell < TW_BLOCK_AREA; cell += SIDE)
        sums = lesser(sums, add(load(first + cell), load(second + cell)));
    int32_t lowest = lowest_of(sums);
    for (int cell = 0; cell < TW_BLOCK_AREA && lowest < TW_UNREACHED; cell += SIDE) {
        sums = add(load(first + cell), load(second + cell));
        unsigned found = lane_bits(equal(sums, splat(lowest)));
        if (found) {
            *slot = cell + tw_lowest_bit(found);
            break;
        }
    }
    return lowest;
}

/* Fields */

/* Links each cell to a neighbor that its distance came from. A cell on the rim may have that
 * neighbor in another block, so the lowest heading that any block finds is kept. */
static TARGET void write_links(const int32_t* distances, const TwSteps* steps, int toward,
                               uint8_t* links, ptrdiff_t pitch) {
    int32_t found[TW_BLOCK_AREA];
    for (int first = 0; first < TW_BLOCK_AREA; first += SIDE) {
        Row here = load(distances + first), best = splat(0);
        here = either(here, equal(here, splat(TW_UNREACHED))); /* which no sum equals */
        for (int heading = 0; heading < HEADINGS; heading++) {
            Row sum = add(load(distances + first + OFFSETS[heading]),
                          load(steps_from(steps, heading, toward) + first));
            best = greater(best, masked(equal(sum, here), TW_NO_LINK - heading));
        }
        store(found + first, subtract(splat(TW_NO_LINK), best));
    }
    uint8_t bytes[TW_BLOCK_AREA];
    for (int cell = 0; cell < TW_BLOCK_AREA; cell++) bytes[cell] = (uint8_t)found[cell];
    for (int row = 0; row < SIDE; row++) {
        uint8_t merged[SIDE], *own = bytes + row * SIDE;
        memcpy(merged, links + row * pitch, SIDE);
        for (int col = 0; col < SIDE; col++)
            merged[col] = own[col] < merged[col] ? own[col] : merged[col];
        memcpy(links + row * pitch, merged, SIDE);
    }
}

/* These loops are plain, as compilers vectorize them well. */
static TARGET void write_costs(const int32_t* distances, const TwScale* scale, double* costs,
                               ptrdiff_t pitch) {
    TwScale s = *scale;
    double sums[TW_BLOCK_AREA], ratio = s.inverse / s.straight, rounding = 0.5 / s.straight;
    float infinities[TW_BLOCK_AREA];
    if (s.straight == s.diagonal) {
        for (int cell = 0; cell < TW_BLOCK_AREA; cell++) sums[cell] = distances[cell];
        s.multiplier /= s.straight;
    } else {
        for (int cell = 0; cell < TW_BLOCK_AREA; cell++) {
            double distance = distances[cell], quotient = (int32_t)(distance * ratio + rounding);
            double straights = s.diagonal * quotient - s.excess * distance;
            double diagonals = s.inverse * distance - s.straight * quotient;
            sums[cell] = straights + s.diagonal_cost * diagonals;
        }
    }
    if (s.divisor != 1)
        for (int cell = 0; cell < TW_BLOCK_AREA; cell++) sums[cell] /= s.divisor;
    for (int cell = 0; cell < TW_BLOCK_AREA; cell++)
        infinities[cell] = distances[cell] == TW_UNREACHED ? INFINITY : 0.0f;
    for (int row = 0; row < SIDE; row++)
        for (int col = 0, first = row * SIDE; col < SIDE; col++)
            costs[row * pitch + col] = sums[first + col] * s.multiplier + infinities[first + col];
}

static const TwInstructionSet INSTRUCTION_SET = {
    NAME, unpack, relax, priority, lowest_sum, write_links, write_costs,
};
