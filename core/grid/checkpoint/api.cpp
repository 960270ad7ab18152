// kernport/checkpoint.h
#include <kernport/checkpoint.h>

#include "grid/checkpoint/checkpointer.hpp"
#include "grid/checkpoint/restore.hpp"
#include "support/abi.hpp"

using namespace kernport;

kernport_status kernport_checkpointer_open(kernport_simulation* simulation, const char* directory,
                                           const kernport_checkpointer_options* options,
                                           kernport_checkpointer** out_checkpointer) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, directory, out_checkpointer);
    KERNPORT_LET(chosen, read_struct(options));
    KERNPORT_LET(named, checkpoint::Directory::named(directory));
    Ref<kernport_checkpointer> checkpointer = make_counted<kernport_checkpointer>(
        Ref<kernport_simulation>::share(simulation), std::move(named));
    KERNPORT_TRY(checkpointer->open(chosen.replace != 0));
    *out_checkpointer = checkpointer.detach();
    return {};
  });
}

void kernport_checkpointer_retain(kernport_checkpointer* checkpointer) { retain(checkpointer); }
void kernport_checkpointer_release(kernport_checkpointer* checkpointer) { release(checkpointer); }

kernport_status kernport_checkpointer_save(kernport_checkpointer* checkpointer) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(checkpointer);
    return checkpointer->save();
  });
}

kernport_status kernport_checkpoint_describe(kernport_program* program, const char* directory,
                                             kernport_checkpoint_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(directory, out_info);
    KERNPORT_LET(named, checkpoint::Directory::named(directory));
    KERNPORT_LET(manifest, checkpoint::describe(named, program));
    kernport_checkpoint_info info{.rank = static_cast<std::uint32_t>(manifest.shape.size()),
                                  .iteration = manifest.iteration};
    std::ranges::copy(manifest.shape, info.shape);
    return fill_struct(out_info, info);
  });
}

kernport_status kernport_checkpoint_restore(kernport_simulation* simulation,
                                            const char* directory) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, directory);
    KERNPORT_LET(named, checkpoint::Directory::named(directory));
    return checkpoint::restore(*simulation, named);
  });
}
