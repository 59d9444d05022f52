#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/text.h"
#include "song/importer/child.h"

enum {
    NICENESS = 5, /* its workers step back further */
    /* Threads' stacks count, though they are mostly untouched. */
    BASE_MB = 2048,
    MB_PER_CORE = 64,
    READ_FILE = LANDLOCK_ACCESS_FS_READ_FILE,
    READ = READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    RUN = READ | LANDLOCK_ACCESS_FS_EXECUTE,
    WRITE = READ | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
            LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR,
    OF_FILES = READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_WRITE_FILE,
    EVERY_ACCESS = 2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1, /* of Landlock's first version */
};

static void limit_resources(void) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* When the machine runs out, the kernel is to end this before the server. */
    const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0 && write(score, "1000", 4) >= 0) close(score);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    const rlim_t bytes = (rlim_t)(BASE_MB + MB_PER_CORE * sysconf(_SC_NPROCESSORS_ONLN)) << 20;
    setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
#endif
}

static void allow(int rules, const char *path, uint64_t access) {
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_CLOEXEC)};
    struct stat info;
    if (rule.parent_fd < 0) return;
    if (fstat(rule.parent_fd, &info) == 0 && !S_ISDIR(info.st_mode)) rule.allowed_access &= OF_FILES;
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* Each file by itself too, since it may be a link to somewhere else. */
static void allow_song(int rules, const fill_order *order) {
    draft *work = draft_new(order->path, &order->options);
    listing found = {0};
    allow(rules, order->path, READ);
    fill_list(work, &found, &(failure){0});
    if (work->song_file_path) allow(rules, work->song_file_path, READ);
    for (int i = 0; i < found.count; i++) {
        allow(rules, found.files[i].path, READ);
        if (strcmp(found.files[i].path, order->path) != 0) allow(rules, dirname(found.files[i].path), READ);
    }
    listing_free(&found);
    draft_free(work);
}

static void allow_programs(int rules) {
    static const char *const places[] = {
        "/usr", "/lib", "/lib64", "/bin", "/etc/ld.so.cache", "/etc/localtime", "/sys/devices/system/cpu"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) allow(rules, places[i], RUN);
    const char *search = getenv("PATH");
    char *folders = text_format("%s", search ? search : ""), *rest = folders;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        for (const char *const *name = (const char *const[]){"ffmpeg", "ffprobe", NULL}; *name; name++) {
            char *path = text_format("%s/%s", folder, *name);
            allow(rules, path, RUN);
            free(path);
        }
    }
    free(folders);
}

static bool limit_files(const fill_order *order, failure *why) {
    const struct landlock_ruleset_attr handled = {EVERY_ACCESS};
    const int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0) return true; /* the kernel has no Landlock */
    allow_programs(rules);
    allow_song(rules, order);
    allow(rules, "/dev/null", WRITE);
    allow(rules, cache_folder(order->entry), WRITE);
    allow(rules, order->scratch, WRITE);
    const bool ok = syscall(SYS_landlock_restrict_self, rules, 0) == 0 ||
                    FAIL(why, "the import cannot be confined: %s", strerror(errno));
    close(rules);
    return ok;
}

/* Sockets, other processes, and the changes to files that Landlock's first version does not cover. */
static bool limit_calls(failure *why) {
    static const char *const barred[] = {"socket",
                                         "io_uring_setup",
                                         "kill",
                                         "tkill",
                                         "rt_sigqueueinfo",
                                         "rt_tgsigqueueinfo",
                                         "pidfd_open",
                                         "ptrace",
                                         "process_vm_readv",
                                         "process_vm_writev",
                                         "setsid",
                                         "setpgid",
                                         "truncate",
                                         "chmod",
                                         "fchmodat",
                                         "chown",
                                         "lchown",
                                         "fchownat"};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int error =
        filter ? seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(tgkill), 1, SCMP_A0(SCMP_CMP_NE, getpid(), 0))
               : -ENOMEM;
    for (size_t i = 0; !error && i < sizeof barred / sizeof *barred; i++)
        error = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), seccomp_syscall_resolve_name(barred[i]), 0);
    if (!error) error = seccomp_load(filter);
    seccomp_release(filter);
    return !error || FAIL(why, "the import cannot be confined: %s", strerror(-error));
}

bool child_limit(const fill_order *order, failure *why) {
    limit_resources();
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return limit_files(order, why) && limit_calls(why);
}
