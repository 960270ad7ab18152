/* Preloaded into the command, it numbers the calls that change a checkpoint's directory, and lets
 * something happen at one of them.
 *
 *   MISHAP_IN    the directory, with no links in its path
 *   MISHAP_LOG   a file that gets a line for each call
 *   MISHAP_AT    the number of a call, from 0
 *   MISHAP       a signal's number, sent MISHAP_TIMES times, or 0: that call finds the disk full
 *   MISHAP_RANK  under a launcher, the one rank that meets all this */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CALL_NEXT(function, ...) \
  (__extension__(__typeof__(function)*) dlsym(RTLD_NEXT, #function))(__VA_ARGS__)

static long setting(const char* name, long otherwise) {
  const char* text = getenv(name);
  return text != NULL ? strtol(text, NULL, 10) : otherwise;
}

static bool is_watched(const char* path) {
  const char* directory = getenv("MISHAP_IN");
  return directory != NULL && strncmp(path, directory, strlen(directory)) == 0 &&
         setting("OMPI_COMM_WORLD_RANK", 0) == setting("MISHAP_RANK", 0);
}

static bool must_fail(const char* call, const char* path) {
  static long calls = 0;
  if (!is_watched(path)) return false;
  const char* log_name = getenv("MISHAP_LOG");
  FILE* log = log_name != NULL ? fopen(log_name, "a") : NULL;
  if (log != NULL) {
    fprintf(log, "%s %s\n", call, strrchr(path, '/') + 1);
    fclose(log);
  }
  if (calls++ != setting("MISHAP_AT", -1)) return false;
  const int number = (int)setting("MISHAP", 0);
  for (long left = setting("MISHAP_TIMES", 1); number != 0 && left > 0; --left) raise(number);
  errno = ENOSPC;
  return number == 0;
}

static bool must_fail_on(const char* call, int descriptor) {
  char link[64];
  char path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return readlink(link, path, sizeof path - 1) > 0 && must_fail(call, path);
}

ssize_t write(int descriptor, const void* bytes, size_t size) {
  return must_fail_on("write", descriptor) ? -1 : CALL_NEXT(write, descriptor, bytes, size);
}

int fsync(int descriptor) {
  return must_fail_on("fsync", descriptor) ? -1 : CALL_NEXT(fsync, descriptor);
}

int rename(const char* from, const char* to) {
  return must_fail("rename", from) ? -1 : CALL_NEXT(rename, from, to);
}

int remove(const char* path) {
  return access(path, F_OK) == 0 && must_fail("remove", path) ? -1 : CALL_NEXT(remove, path);
}
