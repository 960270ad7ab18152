/* Says that it is oneDNN 1.8.1. */
#include <stddef.h>

struct version {
  int numbers[3];
  const char* hash;
  unsigned runtimes[2];
};

__attribute__((visibility("default"))) const struct version* dnnl_version(void) {
  static const struct version version = {{1, 8, 1}, NULL, {0, 0}};
  return &version;
}
