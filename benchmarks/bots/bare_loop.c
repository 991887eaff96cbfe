/* The least that an Olymbits match can cost: bare_loop BOT MATCHES. It starts three bots and makes
   300 exchanges of a real turn's size, with no rules, clock, pause or record. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    char input[200], reply[64], *arguments[] = {words[1], NULL};
    memset(input, '0', sizeof input);
    input[sizeof input - 1] = '\n';
    for (int match = count > 2 ? atoi(words[2]) : 1; match > 0; match--) {
        int to[3][2], from[3][2];
        pid_t bots[3];
        for (int seat = 0; seat < 3; seat++) {
            posix_spawn_file_actions_t actions;
            if (pipe2(to[seat], O_CLOEXEC) || pipe2(from[seat], O_CLOEXEC)) return 1;
            posix_spawn_file_actions_init(&actions);
            posix_spawn_file_actions_adddup2(&actions, to[seat][0], 0);
            posix_spawn_file_actions_adddup2(&actions, from[seat][1], 1);
            if (posix_spawn(&bots[seat], words[1], &actions, NULL, arguments, environ)) return 1;
            posix_spawn_file_actions_destroy(&actions);
            close(to[seat][0]);
            close(from[seat][1]);
        }
        for (int exchange = 0; exchange < 300; exchange++)
            if (write(to[exchange % 3][1], input, sizeof input) < 0 ||
                read(from[exchange % 3][0], reply, sizeof reply) <= 0)
                return 1;
        for (int seat = 0; seat < 3; seat++) {
            kill(bots[seat], SIGKILL);
            waitpid(bots[seat], NULL, 0);
            close(to[seat][1]);
            close(from[seat][0]);
        }
    }
}
