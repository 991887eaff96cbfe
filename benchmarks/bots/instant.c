/* A line bot that costs next to nothing: instant REPLY [MS]. It takes each read for one turn,
   which holds since a turn's input is written at once, and thinks for MS of CPU time. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static double cpu_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

int main(int count, char **words) {
    static char input[65536], reply[64];
    int length = snprintf(reply, sizeof reply, "%s\n", count > 1 ? words[1] : "UP");
    double think_ms = count > 2 ? atof(words[2]) : 0;
    while (read(0, input, sizeof input) > 0) {
        if (think_ms > 0)
            for (double until = cpu_ms() + think_ms; cpu_ms() < until;) {}
        if (write(1, reply, length) < 0) return 1;
    }
}
