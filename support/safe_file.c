#include "support/safe_file.h"

#include "support/text.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A signal handler can reach nothing but globals. */
static _Atomic(const char *) temporaries[128];
static mode_t creation_mask = 022;

static void replace_temporary(const char *old, const char *new) {
  for (int i = 0; i < COUNT_OF(temporaries); i++)
    if (atomic_compare_exchange_strong(&temporaries[i], &(const char *){old}, new)) return;
}

static void remove_temporaries(int number) {
  for (int i = 0; i < COUNT_OF(temporaries); i++) {
    const char *path = temporaries[i];
    if (path) unlink(path);
  }
  raise(number);
}

void safe_file_catch_signals(void) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  umask(creation_mask = umask(0));
  signal(SIGXFSZ, SIG_IGN); /* so that a size limit is an error like a full disk */
  for (int i = 0; i < COUNT_OF(signals); i++) {
    struct sigaction before, action = {.sa_handler = remove_temporaries, .sa_flags = SA_RESETHAND};
    if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction(signals[i], &action, NULL);
  }
}

static bool cannot_write(const char *path, int code, failure *why) {
  return FAIL(why, FAILURE_INPUT, "cannot write %s: %s", path, strerror(code));
}

static bool is_special(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool safe_file_open(safe_file *file, const char *path, failure *why) {
  *file = (safe_file){0};
  if (is_special(path)) {
    TEXT_FORMAT(file->path, "%s", path);
    file->stream = fopen(path, "wb");
    return file->stream || cannot_write(path, errno, why);
  }
  /* A link keeps pointing at the file, and the file keeps its permissions. */
  struct stat status;
  bool exists = realpath(path, file->path) && stat(file->path, &status) == 0;
  if (!exists && (errno != ENOENT || !*path)) return cannot_write(path, errno, why);
  if (!exists) TEXT_FORMAT(file->path, "%s", path);
  if (exists && S_ISDIR(status.st_mode)) return cannot_write(path, EISDIR, why);
  if (exists && access(file->path, W_OK) != 0) return cannot_write(path, errno, why);

  const char *slash = strrchr(file->path, '/');
  TEXT_FORMAT(file->temporary, "%.*s.eulermark-XXXXXX", slash ? (int)(slash + 1 - file->path) : 0,
              file->path);
  int descriptor = mkstemp(file->temporary);
  if (descriptor < 0) return cannot_write(path, errno, why);
  replace_temporary(NULL, file->temporary);
  fchmod(descriptor, exists ? status.st_mode & 0777 : 0666 & ~creation_mask);
  if ((file->stream = fdopen(descriptor, "wb"))) return true;
  cannot_write(path, errno, why);
  close(descriptor);
  return safe_file_close(file, false, why);
}

bool safe_file_open_or_use(safe_file *file, const char *path, FILE *standard_output, failure *why) {
  if (strcmp(path, "-") != 0) return safe_file_open(file, path, why);
  *file = (safe_file){standard_output, "the standard output", ""};
  return true;
}

bool safe_file_close(safe_file *file, bool keep, failure *why) {
  if (file->stream) {
    bool written = fflush(file->stream) == 0 && !ferror(file->stream);
    int code = errno;
    if (fclose(file->stream) != 0 && written) written = !(code = errno);
    if (keep && !written) keep = cannot_write(file->path, code, why);
  }
  file->stream = NULL;
  if (!*file->temporary) return keep;
  if (keep && rename(file->temporary, file->path) != 0) keep = cannot_write(file->path, errno, why);
  if (!keep) unlink(file->temporary);
  replace_temporary(file->temporary, NULL);
  return keep;
}

/* Opening a pipe just to look would end its reader. */
bool safe_file_check(const char *path, failure *why) {
  if (is_special(path)) return access(path, W_OK) == 0 || cannot_write(path, errno, why);
  safe_file file;
  if (!safe_file_open(&file, path, why)) return false;
  safe_file_close(&file, false, why);
  return true;
}
