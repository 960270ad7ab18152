// The subcommands, each in a file of its name, and their flags as the user typed them.
#pragma once

#include <kernport/result.hpp>
#include <optional>
#include <string>
#include <vector>

namespace kernport::command {

struct ScheduleFlags {
  std::string text;
  std::optional<std::string> fuse;
};

struct RunFlags {
  std::string file;
  std::optional<std::string> shape;
  std::optional<std::string> steps;
  std::vector<std::string> inputs;
  std::vector<std::string> settings;
  std::vector<std::string> outputs;
  std::optional<std::string> out_every;
  std::optional<std::string> parts;
  std::optional<std::string> checkpoint;
  std::optional<std::string> checkpoint_every;
  std::optional<std::string> resume;
  ScheduleFlags schedule;
  std::optional<std::string> tune;
  std::optional<std::string> binary;
};

struct ExplainFlags {
  std::string file;
  std::optional<std::string> shape;
  std::optional<std::string> steps;
  ScheduleFlags schedule;
};

struct DevicesFlags {
  bool json = false;
  bool verbose = false;
};

struct SourceFlags {
  std::string file;
  std::string backend;
  std::string architecture;
  ScheduleFlags schedule;
};

struct EmitFlags {
  SourceFlags source;
  std::optional<std::string> binary;
};

struct CompileFlags {
  SourceFlags source;
  std::string output;
};

struct EmbedFlags {
  std::string file;
  std::vector<std::string> targets;
  std::string schedule;
  std::string outer_namespace = "kernels";
  std::string output;
};

struct CacheFlags {
  bool json = false;
  bool clear = false;
};

struct ConformFlags {
  bool json = false;
  std::string only;
};

struct BenchFlags {
  bool json = false;
  std::vector<std::string> only;
  std::optional<std::string> shape;
  std::vector<std::string> schedules;
  std::vector<std::string> boundaries;
  std::optional<std::string> tune;
};

[[nodiscard]] Result<> run(const RunFlags& flags);
[[nodiscard]] Result<> explain(const ExplainFlags& flags);
[[nodiscard]] Result<> devices(const DevicesFlags& flags);
[[nodiscard]] Result<> emit(const EmitFlags& flags);
[[nodiscard]] Result<> compile(const CompileFlags& flags);
[[nodiscard]] Result<> embed(const EmbedFlags& flags);
[[nodiscard]] Result<> cache(const CacheFlags& flags);
[[nodiscard]] Result<> conform(const ConformFlags& flags);
[[nodiscard]] Result<> bench(const BenchFlags& flags);

}  // namespace kernport::command
