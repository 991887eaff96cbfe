/* How much can a case of The Accountant give? annealer SECONDS anneals a whole line of play in its
   first turn, and then plays it. It shares no code with the shipped bot, and is far quicker. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST = 100, MOST_ORDERS = 160, RESTARTS = 16, MEMO_BITS = 18 };
typedef struct { int x, y; } Spot;
typedef struct { int id, life; Spot at; } Enemy;
/* A step towards `goal`, a step up to `enemy`, one shot at it, or as many as kill it. */
typedef struct { enum { WALK, CLOSE_IN, SHOT, KILL } kind; int enemy; Spot goal; } Order;
/* `peril` grows with each step into an enemy's reach, and with its depth. */
typedef struct { int count; double peril, score; Order orders[MOST_ORDERS]; } Line;

static Spot start, points[MOST];
static Enemy enemies[MOST];
static int point_count, enemy_count, total_life;

static int squared(Spot a, Spot b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }
static int within(int low, int value, int high) { return value < low ? low : value > high ? high : value; }
static int below(int bound) { return random() % bound; }
static double seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static Spot step(Spot from, Spot to, int speed) {
    if (squared(from, to) <= speed * speed) return to;
    double distance = sqrt(squared(from, to));
    return (Spot){from.x + (to.x - from.x) * speed / distance, from.y + (to.y - from.y) * speed / distance};
}

/* Gives whether it arrives. `left` is a hash of the data points that are not lost. */
static int advance(Spot *enemy, const char *lost, uint64_t left) {
    static struct Known { uint64_t key; Spot next; int arrives; } memo[1 << MEMO_BITS];
    uint64_t key = (left + (enemy->x << 14 | enemy->y)) * 0x9E3779B97F4A7C15;
    struct Known *known = &memo[key >> (64 - MEMO_BITS)];
    if (known->key != key) {
        int nearest = -1;
        for (int at = 0; at < point_count; at++)
            if (!lost[at] && (nearest < 0 || squared(*enemy, points[at]) < squared(*enemy, points[nearest])))
                nearest = at;
        known->key = key;
        known->next = step(*enemy, points[nearest], 500);
        known->arrives = !squared(known->next, points[nearest]);
    }
    *enemy = known->next;
    return known->arrives;
}

static int damage(int squared_distance) {
    static double limits[15];
    for (int worth = 1; !limits[14]; worth++) limits[worth] = pow(125000 / (worth - 0.5), 1 / 0.6);
    int worth = 14;
    while (squared_distance > limits[worth]) worth--;
    return worth;
}

static int nearest_enemy(const Enemy *now, Spot wolff) {
    int nearest = -1;
    for (int at = 0; at < enemy_count; at++)
        if (now[at].life > 0 && (nearest < 0 || squared(wolff, now[at].at) < squared(wolff, now[nearest].at)))
            nearest = at;
    return nearest;
}

/* Gives the score as if Wolff could not die, with a hint of how near he came to saving more.
   A line that runs out gains orders to kill the nearest enemy. */
static double play(Line *line, int aloud) {
    Enemy now[MOST];
    memcpy(now, enemies, enemy_count * sizeof *now);
    char lost[MOST] = {0};
    uint64_t left = 1;
    Spot wolff = start;
    int kills = 0, shots = 0, saved = point_count, next = 0, turn = 0, takers_life = 0;
    line->peril = 0;
    for (; saved && kills < enemy_count; turn++) {
        for (Order *old = line->orders + next; next < line->count; old++, next++)
            if (old->kind == WALK || now[old->enemy].life > 0) break;
        if (next == MOST_ORDERS) return line->peril = 1, -1000;
        if (next == line->count) line->orders[line->count++] = (Order){KILL, nearest_enemy(now, wolff)};
        Order order = line->orders[next];
        next += order.kind != KILL;
        Enemy *victim = &now[order.enemy];
        if (order.kind == CLOSE_IN) {
            Spot ahead = victim->at;
            advance(&ahead, lost, left), advance(&ahead, lost, left);
            order.goal = step(ahead, wolff, 2004);
        }
        if (order.kind < SHOT) {
            wolff = step(wolff, order.goal, 1000);
            wolff = (Spot){within(0, wolff.x, 15999), within(0, wolff.y, 8999)};
        }
        int arrivals[MOST], arrived = 0;
        for (int at = 0; at < enemy_count; at++) {
            if (now[at].life <= 0) continue;
            if (advance(&now[at].at, lost, left)) arrivals[arrived++] = at;
            int apart = squared(wolff, now[at].at);
            if (apart <= 2000 * 2000) line->peril += 1.2 - sqrt(apart) / 2000;
        }
        if (aloud && order.kind < SHOT) printf("MOVE %d %d\n", order.goal.x, order.goal.y);
        if (aloud && order.kind >= SHOT) printf("SHOOT %d\n", victim->id);
        if (order.kind >= SHOT) {
            victim->life -= damage(squared(wolff, victim->at));
            kills += victim->life <= 0;
            shots++;
        }
        while (arrived--)
            for (int at = 0; at < point_count && now[arrivals[arrived]].life > 0; at++)
                if (!lost[at] && !squared(now[arrivals[arrived]].at, points[at])) {
                    lost[at] = 1, saved--, takers_life = now[arrivals[arrived]].life;
                    left ^= (at + 1) * 0xD6E8FEB86659FD93 * (at + 7919);
                }
    }
    line->count = within(0, line->count, next + 4);
    int spare = total_life - 3 * shots;
    line->score = 100 * saved + 10 * kills + 3 * saved * fmax(spare, 0);
    return line->score + 3 * fmin(spare, 0) - (saved ? 0.01 * (turn + next) : 3 * takers_life);
}

static void insert(Line *line, int at, Order order) {
    if (line->count == MOST_ORDERS) return;
    memmove(&line->orders[at + 1], &line->orders[at], (line->count++ - at) * sizeof order);
    line->orders[at] = order;
}

static void vary(Line *line) {
    int choice = line->count > 0 ? below(8) : below(2), at = below(line->count + (choice < 2));
    Order *order = &line->orders[at];
    if (choice == 0) {
        int enemy = at < line->count && below(4) ? order->enemy : below(enemy_count);
        Order stride = {below(2) ? WALK : CLOSE_IN, enemy, {below(18000) - 1000, below(11000) - 1000}};
        if (!below(3)) insert(line, at, (Order){KILL, stride.enemy = below(enemy_count)});
        for (int times = below(2) ? 1 : 1 + below(8); times--;) insert(line, at, stride);
    } else if (choice == 1) {
        insert(line, at, (Order){below(3) ? KILL : SHOT, below(enemy_count)});
    } else if (choice < 5) {
        Order taken = *order;
        memmove(order, order + 1, (--line->count - at) * sizeof *order);
        if (choice == 3) insert(line, below(line->count + 1), taken);
        if (choice == 4) insert(line, within(0, at + below(5) - 2, line->count), taken);
    } else if (order->kind == WALK) {
        int reach = 8 << below(10), steps = choice == 5 ? 1 : line->count - at;
        Spot goal = {within(-4000, order->goal.x + below(2 * reach) - reach, 20000),
                     within(-4000, order->goal.y + below(2 * reach) - reach, 13000)};
        for (Spot old = order->goal; steps-- && !squared(order->goal, old); order++) order->goal = goal;
    } else if (choice == 5 && order->kind != CLOSE_IN) {
        order->kind = order->kind == KILL ? SHOT : KILL;
    } else {
        order->enemy = below(enemy_count);
    }
}

static Line anneal(double span_s) {
    Line best = {0};
    long tried = 0;
    for (int restart = 0; restart < RESTARTS; restart++) {
        Line line = restart % 4 == 3 ? best : (Line){0};
        double worth = -INFINITY, began = seconds();
        for (double done; (done = (seconds() - began) * RESTARTS / span_s) < 1;) {
            double scale = fmax(best.score, 500), heat = 0.03 * scale * pow(0.15, done);
            for (int times = 256; times--; tried++) {
                Line other = line;
                do vary(&other); while (!below(3));
                double its_worth = play(&other, 0);
                its_worth -= 0.1 * scale * other.peril;
                if (!other.peril && other.score > best.score) best = other;
                if (its_worth >= worth + heat * log(drand48())) line = other, worth = its_worth;
            }
        }
    }
    fprintf(stderr, "%ld lines tried\n", tried);
    return best;
}

int main(int count, char **words) {
    if (count != 2 || scanf("%d %d %d", &start.x, &start.y, &point_count) != 3) return 1;
    for (Spot *point = points; point < points + point_count; point++)
        if (scanf("%*d %d %d", &point->x, &point->y) != 2) return 1;
    if (scanf("%d", &enemy_count) != 1) return 1;
    for (Enemy *enemy = enemies; enemy < enemies + enemy_count; total_life += enemy++->life)
        if (scanf("%d %d %d %d", &enemy->id, &enemy->at.x, &enemy->at.y, &enemy->life) != 4) return 1;

    srandom(getenv("ARENA_BOT_SEED") ? atoi(getenv("ARENA_BOT_SEED")) : 1);
    Line best = anneal(atof(words[1]));
    play(&best, 1);
    fflush(stdout);
    while (getchar() != EOF) {}
}
