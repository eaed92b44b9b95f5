#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include "cli/guard.h"

#include "base/error.h"
#include "base/memory.h"
#include "cli/command.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#define BASE_MEMORY (256u << 20)
#define MEMORY_PER_BYTE 100
#define BASE_SECONDS 10 /* of processor time, so that a busy machine does not count */
#define BYTES_PER_SECOND 500000

static SinewError complaint;
static struct rlimit host_limit;

static void write_error(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(EXIT_FAILED);
}

static void give_up(int signal_number) {
    write_error(complaint.message);
    write_error(signal_number == SIGPROF ? "took too long over it" : "crashed on it");
    write_error("; copy or export it again\n");
    _exit(EXIT_FAILED);
}

/* They stay for the rest of the run, since what a library has overwritten may crash it later. */
static void catch_signals(void) {
    static char stack[1 << 16]; /* for when the stack is what overflowed */
    static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    stack_t own;
    if (sigaltstack(NULL, &own) == 0 && (own.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_ONSTACK};
    for (int i = 0; i < SN_COUNT(signals); i++)
        sigaction(signals[i], &action, NULL);
}

/* 0 where the system does not tell. */
static rlim_t mapped_bytes(void) {
    char text[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    bool known = file && fgets(text, sizeof text, file);
    if (file)
        fclose(file);
    return known ? (rlim_t)strtoull(text, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) : 0;
}

void sn_guard(void *context, const char *name, size_t bytes) {
    (void)context;
    struct itimerval timer = {.it_value.tv_sec =
                                  name ? BASE_SECONDS + (time_t)(bytes / BYTES_PER_SECOND) : 0};
    if (name) {
        sn_fail(&complaint, SINEW_ERROR_INPUT, "sinew: %.300s: it is damaged, and the library that reads it ",
                name);
        catch_signals();
        getrlimit(RLIMIT_AS, &host_limit);
    }
    struct rlimit limit = host_limit;
    rlim_t used = name ? mapped_bytes() : 0, most = used + BASE_MEMORY + (rlim_t)bytes * MEMORY_PER_BYTE;
    if (used > 0 && most < limit.rlim_cur)
        limit.rlim_cur = most;
    setrlimit(RLIMIT_AS, &limit);
    setitimer(ITIMER_PROF, &timer, NULL);
}
