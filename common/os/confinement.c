#include "os/confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    READ_FILE = LANDLOCK_ACCESS_FS_READ_FILE,
    READ = READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    RUN = READ | LANDLOCK_ACCESS_FS_EXECUTE,
    WRITE = READ | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
            LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR,
    OF_FILES = READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_WRITE_FILE,
    EVERY_ACCESS = 2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1, /* of Landlock's first version */
};

void confinement_allow(const confinement *self, const char *path, confinement_access access) {
    static const uint64_t RIGHTS[] = {[CONFINEMENT_READ] = READ, [CONFINEMENT_RUN] = RUN, [CONFINEMENT_WRITE] = WRITE};
    if (self->rules < 0) return;
    struct landlock_path_beneath_attr rule = {RIGHTS[access], open(path, O_PATH | O_CLOEXEC)};
    struct stat info;
    if (rule.parent_fd < 0) return;
    if (fstat(rule.parent_fd, &info) == 0 && !S_ISDIR(info.st_mode)) rule.allowed_access &= OF_FILES;
    syscall(SYS_landlock_add_rule, self->rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

confinement confinement_begin(void) {
    static const char *const places[] = {
        "/usr", "/lib", "/lib64", "/bin", "/etc/ld.so.cache", "/etc/localtime", "/sys/devices/system/cpu"};
    const struct landlock_ruleset_attr handled = {EVERY_ACCESS};
    const confinement self = {(int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) confinement_allow(&self, places[i], CONFINEMENT_RUN);
    confinement_allow(&self, "/dev/null", CONFINEMENT_WRITE);
    return self;
}

static void limit_memory(size_t memory_mb) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0 && write(score, "1000", 4) >= 0) close(score);
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    (void)memory_mb;
#else
    setrlimit(RLIMIT_DATA, &(struct rlimit){(rlim_t)memory_mb << 20, (rlim_t)memory_mb << 20});
#endif
}

static bool limit_files(int rules, failure *why) {
    if (rules < 0) return true;
    const bool ok = syscall(SYS_landlock_restrict_self, rules, 0) == 0 || FAIL(why, "%s", strerror(errno));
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
    return !error || FAIL(why, "%s", strerror(-error));
}

bool confinement_enter(const confinement *self, size_t memory_mb, failure *why) {
    limit_memory(memory_mb);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return limit_files(self->rules, why) && limit_calls(why);
}
