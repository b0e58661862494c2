/* Runs a program, and then writes its wall time and processor time in seconds and its peak memory
 * in bytes, as the last line of standard error.
 *
 *     measure PROGRAM [ARGUMENT ...]
 *
 * A script cannot measure that memory itself, because a process starts with the peak of the one
 * that made it.
 */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define BYTES_PER_RSS_UNIT 1
#else
#define BYTES_PER_RSS_UNIT 1024
#endif

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds(struct timeval time) {
    return time.tv_sec + time.tv_usec / 1e6;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: measure PROGRAM [ARGUMENT ...]\n", stderr);
        return 2;
    }
    double began = now();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[1], argv + 1);
        perror(argv[1]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("measure");
        return 2;
    }
    fprintf(stderr, "\n%f %f %ld\n", now() - began,
            seconds(usage.ru_utime) + seconds(usage.ru_stime),
            usage.ru_maxrss * BYTES_PER_RSS_UNIT);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
