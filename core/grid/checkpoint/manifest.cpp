#include "grid/checkpoint/manifest.hpp"

#include <charconv>
#include <optional>
#include <utility>

#include "codegen/ir/type.hpp"
#include "grid/checkpoint/checksum.hpp"
#include "grid/checkpoint/names.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace kernport::checkpoint {
namespace {

constexpr std::string_view magic = "kernport checkpoint ";

std::string seal_of(std::string_view body) {
  return fmt::format("checksum {:016x}\n", checksum_of(body));
}

std::string text_of(const Extents& shape) {
  std::vector<std::string> parts;
  for (const std::int64_t extent : shape) parts.push_back(std::to_string(extent));
  return joined(parts, "x");
}

std::string text_of(const Region& region) {
  std::vector<std::string> parts;
  for (const auto& [start, stop] : region) parts.push_back(fmt::format("{}:{}", start, stop));
  return joined(parts, ",");
}

std::string text_of(const kernport_scalar& scalar) {
  const auto type = static_cast<codegen::Type>(scalar.type);
  if (is_float(type)) return fmt::format("{} {}", name_of(type), scalar.as.real);
  if (is_signed(type)) return fmt::format("{} {}", name_of(type), scalar.as.integer);
  return fmt::format("{} {}", name_of(type), scalar.as.natural);
}

std::string lines_of(std::string_view key, const std::vector<Number>& numbers) {
  std::string lines;
  for (const auto& [name, value] : numbers)
    lines += fmt::format("{} {} {}\n", key, name, text_of(value));
  return lines;
}

std::string lines_of(std::string_view key, const std::vector<Table>& tables) {
  std::string lines;
  for (const auto& [name, type, shape, pieces] : tables) {
    lines += fmt::format("{} {} {} {}\n", key, name, kernport_type_name(type), text_of(shape));
    for (const auto& [file, region, bytes, checksum] : pieces)
      lines += fmt::format("piece {} {} {} {:016x}\n", file, text_of(region), bytes, checksum);
  }
  return lines;
}

// Takes the text from its front. After a mistake it takes nothing more, and gives zeros.
class ManifestReader {
 public:
  explicit ManifestReader(std::string_view text) : rest_(text) {}

  bool has_read_all() const { return is_sound_ && rest_.empty(); }
  int line() const { return line_; }

  bool takes(std::string_view word) {
    if (!is_sound_ || !rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    if (word == "\n") ++line_;
    return true;
  }

  void expect(std::string_view word) { require(takes(word)); }

  template <class T>
  T number(auto... base) {
    T value{};
    const auto [end, error] =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base...);
    require(error == std::errc());
    rest_.remove_prefix(end - rest_.data());
    return is_sound_ ? value : T{};
  }

  std::uint64_t count(std::string_view key, int base = 10) {
    expect(key);
    const auto value = number<std::uint64_t>(base);
    expect("\n");
    return value;
  }

  Extents shape(std::size_t most_axes) {
    Extents extents;
    do extents.push_back(number<std::int64_t>());
    while (takes("x"));
    require(std::ranges::min(extents) >= 0 && extents.size() <= most_axes);
    expect("\n");
    return extents;
  }

  std::vector<Number> numbers(std::string_view key) {
    std::vector<Number> found;
    for (; takes(key); expect("\n")) {
      kernport_scalar& value = found.emplace_back(Number{word(), {type()}}).value;
      if (value.type >= KERNPORT_U8)
        value.as.natural = number<std::uint64_t>();
      else if (value.type >= KERNPORT_I8)
        value.as.integer = number<std::int64_t>();
      else
        value.as.real = number<double>();
    }
    return found;
  }

  std::vector<Table> tables(std::string_view key) {
    std::vector<Table> found;
    while (takes(key)) {
      Table& table = found.emplace_back(Table{word(), type(), shape(KERNPORT_MAX_RANK + 1)});
      for (; takes("piece "); expect("\n")) table.pieces.push_back(piece_of(table));
    }
    return found;
  }

 private:
  void require(bool holds) { is_sound_ = is_sound_ && holds; }

  std::string word() {
    std::string found(rest_.substr(0, rest_.find_first_of(" \n")));
    expect(found + ' ');
    return found;
  }

  kernport_type type() {
    for (const codegen::Type known : codegen::all_types)
      if (takes(fmt::format("{} ", name_of(known)))) return static_cast<kernport_type>(known);
    require(false);
    return 0;
  }

  Piece piece_of(const Table& table) {
    Piece piece{word()};
    require(generation_of(piece.file).has_value());
    for (const std::int64_t extent : table.shape) {
      if (!piece.region.empty()) expect(",");
      const auto start = number<std::int64_t>();
      expect(":");
      const auto stop = number<std::int64_t>();
      require(0 <= start && start < stop && stop <= extent);
      piece.region.push_back(is_sound_ ? Interval{start, stop} : Interval{0, 1});
    }
    expect(" ");
    piece.bytes = number<std::uint64_t>();
    require(std::in_range<std::int64_t>(piece.bytes));  // so that its elements can be counted
    expect(" ");
    piece.checksum = number<std::uint64_t>(16);

    std::uint64_t room = piece.bytes / std::max(kernport_type_size(table.type), 1U);
    for (const Interval& interval : piece.region) room /= interval.length();
    require(room > 0);
    return piece;
  }

  std::string_view rest_;
  int line_ = 1;
  bool is_sound_ = true;
};

}  // namespace

std::string print_manifest(const Manifest& manifest) {
  std::string text =
      fmt::format("{}{}\nprogram {:016x}\nshape {}\niteration {}\ninitialised {:d}\nended {:d}\n",
                  magic, format_version, manifest.program, text_of(manifest.shape),
                  manifest.iteration, manifest.is_initialised, manifest.has_ended);
  text += lines_of("parameter", manifest.parameters);
  text += lines_of("state", manifest.states);
  text += lines_of("reduction", manifest.reductions);
  text += lines_of("field", manifest.fields);
  text += lines_of("record", manifest.records);
  return text + seal_of(text);
}

Result<Manifest> parse_manifest(std::string_view text) {
  // The version comes first, since a later one may end in another way.
  if (ManifestReader start(text); start.takes(magic))
    if (const auto version = start.number<std::uint64_t>(); version > format_version)
      return refuse(
          "has version {}, and this kernport reads none after {}: it is damaged, or needs a later "
          "release",
          version, format_version);
  const std::string_view body = text.substr(0, text.rfind("\nchecksum ") + 1);
  if (body.empty()) return refuse("is damaged: it ends without its checksum");
  if (text.substr(body.size()) != seal_of(body)) return refuse("is damaged: its checksum is wrong");

  ManifestReader reader(body);
  reader.expect(fmt::format("{}{}", magic, format_version));
  reader.expect("\n");
  Manifest manifest{reader.count("program ", 16)};
  reader.expect("shape ");
  manifest.shape = reader.shape(KERNPORT_MAX_RANK);
  manifest.iteration = reader.count("iteration ");
  manifest.is_initialised = reader.count("initialised ") != 0;
  manifest.has_ended = reader.count("ended ") != 0;
  manifest.parameters = reader.numbers("parameter ");
  manifest.states = reader.numbers("state ");
  manifest.reductions = reader.numbers("reduction ");
  manifest.fields = reader.tables("field ");
  manifest.records = reader.tables("record ");
  if (!reader.has_read_all()) return refuse("is damaged: line {} is wrong", reader.line());
  return manifest;
}

}  // namespace kernport::checkpoint
