// Keeps libpng's longjmp away from all other code.
#pragma once

#include <png.h>

#include <csetjmp>
#include <cstdio>

namespace kernport::files {

// Its address is libpng's error pointer.
struct PngComplaint {
  static void on_error(png_structp png, const char* message) {
    auto& self = *static_cast<PngComplaint*>(png_get_error_ptr(png));
    std::snprintf(self.text, sizeof self.text, "%s", message);
    png_longjmp(png, 1);
  }

  char text[128] = "out of memory";
};

// Whether `calls` ran to its end. It must hold nothing that has a destructor.
template <class Calls>
[[nodiscard]] bool call_png(png_structp png, Calls calls) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  calls();
  return true;
}

}  // namespace kernport::files
