#include "grid/site/target.hpp"

#include <algorithm>

namespace kernport::grid {

Result<Target> make_target(const Compiler& compiler, const char* schedule) {
  const kernport_compiler_info info = compiler.info();
  KERNPORT_LET(request, codegen::parse_schedule(schedule != nullptr ? schedule : ""));
  KERNPORT_LET(dialect, codegen::Dialect::read({info.dialect, info.dialect_size}));
  const codegen::Machine machine{.is_gpu = dialect.model() == codegen::Dialect::Model::groups};
  return Target{std::move(dialect), machine, std::move(request)};
}

Result<Target> make_target(const Device& device, const char* schedule) {
  KERNPORT_LET(compiler, device.compiler());
  KERNPORT_LET(target, make_target(compiler, schedule));
  const kernport_device_info info = device.info();
  const auto take = []<class T>(T& member, std::uint64_t reported) {
    if (reported != 0) member = static_cast<T>(reported);
  };
  take(target.machine.cache_bytes, info.cache_bytes);
  take(target.machine.local_cache_bytes, info.local_cache_bytes);
  take(target.machine.compute_units, info.compute_units);
  take(target.machine.max_group_items, std::min(info.max_group_items, info.max_group_size[0]));
  take(target.machine.shared_bytes, std::min<std::uint64_t>(info.shared_memory_bytes, 1 << 20));
  if (!target.dialect.find("shared.carve").empty())
    take(target.machine.carved_bytes, info.max_shared_memory_bytes);
  if (!device.supports("image/1")) target.dialect.forgo_textures();
  target.machine.is_gpu = info.kind != KERNPORT_DEVICE_CPU;
  return std::move(target);
}

}  // namespace kernport::grid
