// Notes are entries of the cache, under keys that no binary has.
#include <kernport/modules.h>

#include "runtime/cache/cache.hpp"
#include "runtime/cache/key.hpp"
#include "runtime/device.hpp"
#include "support/abi.hpp"

using namespace kernport;
using namespace kernport::runtime;

namespace {

std::string note_key(const kernport_device& device, const char* key) {
  return digest_of({"note", device.backend.name(), device.compiler->info().architecture,
                    device.info.name, std::to_string(device.info.compute_units), key});
}

}  // namespace

kernport_status kernport_note_keep(kernport_device* device, const char* key, const char* name,
                                   const char* text) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, key, name, text);
    store_cached(note_key(*device, key),
                 {device->backend.name(), device->compiler->info().architecture, name}, text);
    return {};
  });
}

kernport_status kernport_note_recall(kernport_device* device, const char* key, char** out_text) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, key, out_text);
    *out_text = copy_for_caller(find_cached(note_key(*device, key)).value_or(""));
    return {};
  });
}
