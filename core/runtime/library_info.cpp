// The C functions that concern no handle.
#include <kernport/runtime.h>

#include "support/abi.hpp"
#include "support/fail.hpp"

const char* kernport_version() { return KERNPORT_VERSION; }

const kernport_error* kernport_last_error() { return &kernport::reported(); }

kernport_status kernport_set_last_error(const kernport_error* error) {
  using namespace kernport;
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(error);
    KERNPORT_LET(given, read_struct(error));
    if (given.status == KERNPORT_OK) return refuse("the status of an error cannot be KERNPORT_OK");
    const auto text = [](const char* letters) { return letters == nullptr ? "" : letters; };
    return Failure(
        Error{Status{given.status}, text(given.message), given.vendor_code, text(given.log)});
  });
}

void kernport_free(void* memory) { delete[] static_cast<char*>(memory); }
