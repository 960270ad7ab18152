#include "grid/checkpoint/pieces.hpp"

#include <bit>
#include <fstream>
#include <list>

#include "grid/checkpoint/checksum.hpp"
#include "grid/checkpoint/new_file.hpp"
#include "grid/files/npy_header.hpp"
#include "platform/system.hpp"
#include "support/fail.hpp"

namespace kernport::checkpoint {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::int64_t chunk_bytes = 4 << 20;

// Chunks begin as zeros. They never cut a cell's components, of which there are far fewer.
Result<> for_each_chunk(const Region& region, std::int64_t element_size, const VisitChunk& visit) {
  std::vector<std::byte> elements;
  const std::int64_t count = count_of(region);
  for (std::int64_t first = 0; first < count; first += std::ssize(elements) / element_size) {
    const Region chunk = chunk_from(region, first, chunk_bytes / element_size);
    elements.assign(count_of(chunk) * element_size, std::byte{0});
    KERNPORT_TRY(visit(chunk, elements));
  }
  return {};
}

// What one piece holds of a region. Both are in C order, so it only ever reads forwards.
class PieceReader {
 public:
  PieceReader(const Directory& directory, const Piece& piece, std::int64_t wanted,
              std::int64_t element_size)
      : directory_(directory), piece_(piece), wanted_(wanted), element_size_(element_size) {}

  // Fills its share of the region's next chunk.
  Result<> fill(const Region& chunk, std::span<std::byte> elements) {
    const Region share = overlap_of(piece_.region, chunk);
    const std::int64_t count = count_of(share);
    if (count == 0) return {};
    const std::int64_t run = std::min(run_in(chunk, share), run_in(piece_.region, share));
    const std::int64_t header = size() - count_of(piece_.region) * element_size_;
    for (std::int64_t done = 0; done < count; done += run) {
      KERNPORT_TRY(skip_to(header + place_in(piece_.region, share, done) * element_size_));
      KERNPORT_TRY(read(
          elements.subspan(place_in(chunk, share, done) * element_size_, run * element_size_)));
    }
    wanted_ -= count;
    return wanted_ == 0 ? finish() : Result<>();
  }

 private:
  std::int64_t size() const { return static_cast<std::int64_t>(piece_.bytes); }

  // The file is open only while it is needed, since there may be thousands.
  Result<> read(std::span<std::byte> bytes) {
    if (!file_.is_open()) file_.open(directory_.path_of(piece_.file), std::ios::binary);
    if (!file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
      return refuse("'{}' cannot be read: {}", piece_.file,
                    file_.eof() ? "it ends early" : platform::describe(platform::from_errno()));
    checksum_.add(bytes);
    position_ += std::ssize(bytes);
    return {};
  }

  Result<> skip_to(std::int64_t position) {
    constexpr std::int64_t most = 1 << 16;
    for (std::vector<std::byte> skipped; position_ < position;) {
      skipped.resize(std::min(position - position_, most));
      KERNPORT_TRY(read(skipped));
    }
    return {};
  }

  Result<> finish() {
    KERNPORT_TRY(skip_to(size()));
    file_.close();
    if (checksum_.value() == piece_.checksum) return {};
    return refuse("'{}' is damaged: its checksum is wrong", piece_.file);
  }

  const Directory& directory_;
  const Piece& piece_;
  std::int64_t wanted_;  // elements that the region still needs
  std::int64_t element_size_;
  std::ifstream file_;
  std::int64_t position_ = 0;
  Checksum checksum_;
};

}  // namespace

Result<Piece> write_piece(const Directory& directory, std::string file, kernport_type type,
                          Region region, const VisitChunk& fetch) {
  const kernport_type stored = type == KERNPORT_BF16 ? kernport_type{KERNPORT_U16} : type;
  const std::string header = files::print_npy_header(stored, shape_of(region));
  Checksum checksum;
  KERNPORT_TRY(write_new_file(directory.path_of(file), [&](const Append& append) -> Result<> {
    const auto add = [&](std::span<const std::byte> bytes) {
      checksum.add(bytes);
      return append(bytes);
    };
    KERNPORT_TRY(add(std::as_bytes(std::span(header))));
    return for_each_chunk(region, kernport_type_size(type),
                          [&](const Region& chunk, std::span<std::byte> elements) -> Result<> {
                            KERNPORT_TRY(fetch(chunk, elements));
                            return add(elements);
                          });
  }));
  const std::uint64_t bytes = header.size() + count_of(region) * kernport_type_size(type);
  return Piece{std::move(file), std::move(region), bytes, checksum.value()};
}

Result<> read_pieces(const Directory& directory, const Table& table, const Region& region,
                     const VisitChunk& deliver) {
  const std::int64_t element_size = kernport_type_size(table.type);
  std::list<PieceReader> readers;
  for (const Piece& piece : table.pieces)
    if (const std::int64_t wanted = count_of(overlap_of(piece.region, region)); wanted > 0)
      readers.emplace_back(directory, piece, wanted, element_size);
  return for_each_chunk(region, element_size,
                        [&](const Region& chunk, std::span<std::byte> elements) -> Result<> {
                          for (PieceReader& reader : readers)
                            KERNPORT_TRY(reader.fill(chunk, elements));
                          return deliver(chunk, elements);
                        });
}

}  // namespace kernport::checkpoint
