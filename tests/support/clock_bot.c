/* A bot for the test game. Argument N says what it does in turn N + 1, as in think:20.
   It replies with the milliseconds that its clock showed for that, and tells its CPU time on stderr. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#ifdef GO
const char mark_of_go[] = "\xff Go buildinf:";
#endif

static int ms;
static const char *act;
static volatile int is_done;
static volatile double *shared;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int is(const char *name) { return !strncmp(act, name, strlen(name)) && act[strlen(name)] == ':'; }
static double ms_of(struct timespec time) { return time.tv_sec * 1e3 + time.tv_nsec / 1e6; }

static double read_ms(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return ms_of(time);
}

static double now_ms(void) {
    struct timespec time;
    struct timeval day;
    if (is("watch-day")) return gettimeofday(&day, NULL), day.tv_sec * 1e3 + day.tv_usec / 1e3;
    if (is("watch-c11")) return timespec_get(&time, TIME_UTC), ms_of(time);
    if (is("watch-syscall")) return syscall(SYS_clock_gettime, CLOCK_BOOTTIME, &time), ms_of(time);
    if (is("watch-clock")) return clock() * 1e3 / CLOCKS_PER_SEC;
    return read_ms(CLOCK_MONOTONIC);
}

static void *watch(void *unused) {
    for (double end = now_ms() + ms; now_ms() < end;) {}
    return unused;
}

static void *think(void *unused) {
    for (double end = read_ms(CLOCK_THREAD_CPUTIME_ID) + ms; read_ms(CLOCK_THREAD_CPUTIME_ID) < end;) {}
    return unused;
}

static void *spin(void *unused) {
    while (!is_done) {}
    return unused;
}

static void *compare_clocks(void *unused) {
    for (double end = now_ms() + ms, seen, now; seen = *shared, (now = now_ms()) < end; *shared = now)
        if (now < seen) abort();
    return unused;
}

static void ring(int signal) { is_done = signal; }

static struct timespec end_on(clockid_t clock) {
    struct timespec end;
    clock_gettime(clock, &end);
    end.tv_sec += (end.tv_nsec + ms * 1000000L) / 1000000000;
    end.tv_nsec = (end.tv_nsec + ms * 1000000L) % 1000000000;
    return end;
}

static void wait_once(void) {
    struct timespec real = end_on(CLOCK_REALTIME), steady = end_on(CLOCK_MONOTONIC);
    struct timespec length = {0, ms * 1000000L};
    pthread_cond_t condition;
    pthread_condattr_t attributes;
    sem_t semaphore;
    int word = 0;
    pthread_condattr_init(&attributes);
    if (is("wait-steady-condition")) pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition, &attributes);
    sem_init(&semaphore, 0, 0);
    pthread_mutex_lock(&mutex);
    if (is("wait-sleep")) usleep(ms * 1000);
    if (is("wait-until")) clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &steady, NULL);
    if (is("wait-poll")) poll(NULL, 0, ms);
    if (is("wait-select")) select(0, NULL, NULL, NULL, &(struct timeval){0, ms * 1000});
    if (is("wait-epoll")) epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, ms);
    if (is("wait-condition")) pthread_cond_timedwait(&condition, &mutex, &real);
    if (is("wait-steady-condition")) pthread_cond_timedwait(&condition, &mutex, &steady);
    if (is("wait-clock-condition")) pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &steady);
    if (is("wait-semaphore")) sem_timedwait(&semaphore, &real);
    if (is("wait-mutex")) pthread_mutex_timedlock(&mutex, &real);
    if (is("wait-futex")) syscall(SYS_futex, &word, 9 | 128, 0, &steady, NULL, -1);
    if (is("wait-c11")) thrd_sleep(&length, NULL);
    pthread_mutex_unlock(&mutex);
}

static void sleep_unseen(int ms) { syscall(SYS_nanosleep, &(struct timespec){0, ms * 1000000L}, NULL); }

/* The kernel holds the parent as it would on a lock. */
static void be_held(int ms) {
    if (!vfork()) sleep_unseen(ms), _exit(0);
}

static void *wait_for_signal(void *condition) {
    struct timespec end = end_on(CLOCK_REALTIME);
    pthread_mutex_lock(&mutex);
    is_done = 1;
    pthread_cond_timedwait(condition, &mutex, &end);
    is_done = 0;
    pthread_mutex_unlock(&mutex);
    return NULL;
}

/* By then the wait has run out in real time, but not on the bot's own clock. */
static void signal_between_rounds(void) {
    pthread_t waiter;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_create(&waiter, NULL, wait_for_signal, &condition);
    while (!is_done) sched_yield();
    pthread_mutex_lock(&mutex);
    be_held(ms + 100);
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
    /* Were it to sleep, the whole round would pass for idle time. */
    while (is_done) sched_yield();
    pthread_join(waiter, NULL);
}

static void in_threads(void *(*work)(void *)) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}

static void in_children(void *(*work)(void *)) {
    for (int i = 0; i < 2; i++)
        if (!fork()) _exit(work(NULL) != NULL);
    while (wait(NULL) > 0) {}
}

static void *crowd(void *unused) {
    think(NULL);
    is_done = 1;
    return pause(), unused;
}

/* A background thread has the core while this one is ready to go on. */
static void crowd_out(void) {
    pthread_t other;
    think(NULL);
    ms = 8;
    pthread_create(&other, NULL, crowd, NULL);
    while (!is_done) sched_yield();
}

static int is_first_time(void) { return open(getenv("TEST_ONCE"), O_CREAT | O_EXCL, 0600) >= 0; }

static void play(void) {
    pthread_t other;
    cpu_set_t cpus;
    is_done = 0;
    if (!strncmp(act, "watch", 5)) watch(NULL);
    if (!strncmp(act, "wait", 4)) wait_once();
    if (is("think")) think(NULL);
    if (is("threads")) in_threads(think);
    if (is("children")) in_children(think);
    if (is("searching-children")) in_children(watch);
    if (is("unreaped") && !fork()) _exit(watch(NULL) != NULL);
    if (is("unreaped")) waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOWAIT), usleep(ms * 2000);
    /* A child that the library is not in. */
    if (is("bare-child") && !fork()) execle("/proc/self/exe", "bot", act, "-", NULL, (char *[]){NULL});
    if (is("bare-child")) wait(NULL);
    /* Each is gone before the referee can look. */
    if (is("brief-children")) for (int left = ms; left > 0; left -= 2) ms = 1, in_children(think);
    if (is("quiet-sleep")) usleep(ms * 1000);
    if (is("held")) be_held(ms);
    if (is("signal")) signal_between_rounds();
    if (is("start-sleepers")) for (int i = 0; i < ms; i++) pthread_create(&other, NULL, (void *)pause, NULL);
    if (is("reap")) while (wait(NULL) > 0) {}
    if (is("compare")) in_threads(compare_clocks), in_children(compare_clocks);
    if (is("all-cores")) memset(&cpus, 255, sizeof cpus), sched_setaffinity(0, sizeof cpus, &cpus);
    if (is("start-spinner")) pthread_create(&other, NULL, spin, NULL);
    if (is("unseen-sleep")) sleep_unseen(ms);
    if (is("timer")) signal(SIGALRM, ring), ualarm(ms * 1000, 0), spin(NULL);
    if (is("crowd-once") && is_first_time()) crowd_out();
    if (is("late-once") && is_first_time()) think(NULL);
    /* To a referee that cannot look meanwhile, this is what a stall of the machine looks like. */
    if (is("stall") || is("early-stall")) {
        if (is("stall")) usleep(10000);
        kill(getppid(), SIGSTOP), think(NULL), kill(getppid(), SIGCONT);
    }
    if (is("escape") && !fork()) {
        setsid();
        if (ms && fork()) _exit(0);
        for (;;) *shared = read_ms(CLOCK_PROCESS_CPUTIME_ID);
    }
#if defined COUNTER && defined __x86_64__
    *shared = __builtin_ia32_rdtsc();
#endif
}

int main(int count, char **acts) {
    char line[256];
    shared = mmap(NULL, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!strcmp(acts[count - 1], "-")) return ms = atoi(strchr(acts[1], ':') + 1), !!think(NULL);
    acts[0] = "nothing:0";
    for (int turn = 0; fgets(line, sizeof line, stdin); turn++) {
        act = acts[turn < count ? turn : count - 1];
        ms = atoi(strchr(act, ':') + 1);
        static double first_ms;
        double began = now_ms(), cpu_ms = read_ms(CLOCK_PROCESS_CPUTIME_ID);
        if (!turn) first_ms = began;
        play();
        double shown = now_ms() - (is("since-first") ? first_ms : began);
        cpu_set_t cpus;
        sched_getaffinity(0, sizeof cpus, &cpus);
        /* A turn with stderr is never taken for an instant one. */
        if (strncmp(act, "quiet", 5) && !is("ponder"))
            fprintf(stderr, "%f\n", read_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_ms);
        printf("%d\n", is("cores") ? CPU_COUNT(&cpus) : (int)(is("shared") ? *shared : shown + 0.01));
#ifdef STATIC
        fflush(stdout);
#endif
        if (is("tidy-up")) think(NULL);
        /* The pause lets the reply count as instant. */
        if (is("ponder")) sleep_unseen(1);
        while (is("ponder") && !poll(&(struct pollfd){0, POLLIN}, 1, 0)) {}
    }
}
