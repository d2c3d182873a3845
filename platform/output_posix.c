#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#include "platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* SIGXFSZ, last, is ignored instead, so that a file size limit is reported like a full disk. */
static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
enum { SIGNAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals, MAX_DRAFT_TRIES = 1000 };

struct output {
    int file;
    int error;         /* the first errno */
    char *draft;       /* what to remove on failure; NULL for a stream */
    char *destination; /* what to rename it to; NULL if it has its name already */
    struct sigaction old_actions[SIGNAL_COUNT];
    char path[];
};

static const char *volatile draft_to_remove;

static void remove_draft_and_die(int number)
{
    if (draft_to_remove)
        unlink(draft_to_remove);
    raise(number); /* SA_RESETHAND has put the default back */
}

static void catch_signals(output *out)
{
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        struct sigaction action = {.sa_flags = (int)SA_RESETHAND};
        action.sa_handler = fatal_signals[i] == SIGXFSZ ? SIG_IGN : remove_draft_and_die;
        sigaction(fatal_signals[i], NULL, &out->old_actions[i]);
        if (out->old_actions[i].sa_handler == SIG_DFL) /* leave nohup and the window their say */
            sigaction(fatal_signals[i], &action, NULL);
    }
}

/* Takes `path`, and frees it on failure. No signal may come between creating and noting it. */
static bool create_draft(output *out, char *path)
{
    if (!path)
        return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    out->file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int error = errno;
    if (out->file >= 0)
        draft_to_remove = out->draft = path;
    else
        free(path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return out->file >= 0;
}

/* A hidden name in the destination's folder, because rename() stays within a file system. */
static char *draft_name(const char *destination, int attempt)
{
    const char *slash = strrchr(destination, '/');
    int folder_length = slash ? (int)(slash + 1 - destination) : 0;
    size_t size = (size_t)folder_length + 48;
    char *name = malloc(size);
    if (name)
        snprintf(name, size, "%.*s.fixel-%ld-%d.tmp", folder_length, destination, (long)getpid(),
                 attempt);
    return name;
}

static bool open_replacement(output *out, const struct stat *old)
{
    if (old && access(out->path, W_OK) != 0)
        return false;
    out->destination = old ? realpath(out->path, NULL) : strdup(out->path); /* through links */
    if (!out->destination)
        return false;
    for (int attempt = 0; !create_draft(out, draft_name(out->destination, attempt)); attempt++)
        if (errno != EEXIST || attempt == MAX_DRAFT_TRIES)
            return false;
    if (old)
        fchmod(out->file, old->st_mode & 0777);
    return true;
}

/* Sets errno on failure. */
static bool open_file(output *out, output_mode mode)
{
    struct stat old;
    if (mode == OUTPUT_NEW)
        return create_draft(out, strdup(out->path));
    if (strcmp(out->path, "-") == 0)
        out->file = dup(STDOUT_FILENO);
    else if (stat(out->path, &old) != 0)
        return open_replacement(out, NULL);
    else if (S_ISREG(old.st_mode))
        return open_replacement(out, &old);
    else
        out->file = open(out->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return out->file >= 0;
}

output *output_open(const char *path, output_mode mode, fx_error *err)
{
    size_t path_size = strlen(path) + 1;
    output *out = calloc(1, sizeof *out + path_size);
    if (!out) {
        fx_fail_memory(err);
        return NULL;
    }
    memcpy(out->path, path, path_size);
    out->file = -1;
    catch_signals(out);
    if (open_file(out, mode))
        return out;
    out->error = errno;
    output_close(out, false, err);
    return NULL;
}

static bool write_all(void *user, const void *data, size_t size)
{
    output *out = user;
    for (size_t done = 0; done < size && !out->error;) {
        ssize_t count = write(out->file, (const char *)data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            out->error = errno;
    }
    return !out->error;
}

fx_sink output_sink(output *out)
{
    return (fx_sink){.write = write_all, .user = out};
}

bool output_close(output *out, bool is_complete, fx_error *err)
{
    if (out->file >= 0 && close(out->file) != 0 && !out->error)
        out->error = errno;
    if (is_complete && !out->error && out->destination && rename(out->draft, out->destination) != 0)
        out->error = errno;
    bool is_kept = is_complete && !out->error;
    if (out->draft && !is_kept)
        unlink(out->draft);
    draft_to_remove = NULL;
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(fatal_signals[i], &out->old_actions[i], NULL);
    if (out->error)
        fx_fail(err, FX_WRITE_FAILED, "%s: cannot write: %s",
                strcmp(out->path, "-") == 0 ? "standard output" : out->path, strerror(out->error));
    free(out->draft);
    free(out->destination);
    free(out);
    return is_kept;
}
