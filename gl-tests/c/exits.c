// Exits while LLVM compiles in the background, in one child after another: `exits COUNT LONGEST_DELAY_IN_MICROSECONDS`.

#include "harness.h"

#include <dirent.h>
#include <sys/wait.h>

static useconds_t delay;

static bool is_compiling(void) {
    bool is_found = false;
    DIR *threads = opendir("/proc/self/task");
    for (struct dirent *entry; !is_found && (entry = readdir(threads));) {
        char path[300], name[20];
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", entry->d_name);
        FILE *file = fopen(path, "r");
        if (!file) continue;
        is_found = fgets(name, sizeof name, file) && !strcmp(name, "lanepipe-llvm\n");
        fclose(file);
    }
    closedir(threads);
    return is_found;
}

// Draws until LLVM's code pays. A whole compile may slip by unseen, so ever more rarely it starts on a new program.
static void *start_a_compile(void *unused) {
    const char *slow = FRAGMENT("color = gl_FragCoord; for (float i = given.x; i < 40.0; i++) color = sin(color + i);");
    begin(NULL);
    for (int draws = 0; !is_compiling(); draws++) {
        if (draws == 0 || (draws >= 512 && __builtin_popcount(draws) == 1)) {
            glUseProgram(link_program(COVERING_TRIANGLE, slow));
        }
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glFinish();
    }
    return unused;
}

static void *exit_soon(void *unused) {
    (void)unused;
    usleep(delay);
    exit(0);
}

// A slow exit handler of the program's own gives the compile time to meet whatever has been destroyed.
static void linger(void) { usleep(20000); }

// The thread that draws and the one that exits are each the main thread or another.
static void run_child(int round) {
    mallopt(M_PERTURB, 0x5a);
    atexit(linger);
    if (round & 1) on_a_thread(start_a_compile, NULL);
    else start_a_compile(NULL);
    if (round & 2) on_a_thread(exit_soon, NULL);
    else exit_soon(NULL);
}

int main(int count, char **arguments) {
    EQUAL(count, 3);
    int rounds = atoi(arguments[1]), failures = 0;
    for (int round = 0; round < rounds; round++) {
        delay = (useconds_t)(atoll(arguments[2]) * round / rounds);
        pid_t child = fork();
        if (child == 0) run_child(round);
        int status;
        EQUAL(waitpid(child, &status, 0), child);
        if (status == 0) continue;
        fprintf(stderr, "round %d, after %u microseconds: status %#x\n", round, delay, status);
        failures++;
    }
    return failures != 0;
}
