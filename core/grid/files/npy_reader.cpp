// Reads and converts the data of a .npy file.
#include "grid/files/npy_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "grid/files/convert.hpp"
#include "grid/files/field.hpp"
#include "support/fail.hpp"

namespace kernport::files {

Result<NpyReader> NpyReader::open(InputFile file) {
  auto header = read_npy_header(file.stream, file.size);
  if (!header) return file.refuse_because(header.error().message);
  NpyReader reader;
  reader.file_ = std::move(file);
  reader.header_ = std::move(*header);
  return reader;
}

Result<> NpyReader::read(std::int64_t first, std::int64_t count, kernport_type as, std::byte* out) {
  const std::size_t size = size_of(header_.type);
  // A file's bool may be any byte, and a field's only 0 or 1.
  if (as == header_.type && as != KERNPORT_BOOL) return read_as_stored(first, {out, count * size});

  for (std::int64_t done = 0; done < count; done += chunk_elements) {
    stored_.resize(std::min(chunk_elements, count - done) * size);
    KERNPORT_TRY(read_as_stored(first + done, stored_));
    if (const auto misfit = convert(header_.type, stored_, as, out + done * size_of(as))) {
      const Shape place = place_of(first + done + static_cast<std::int64_t>(misfit->index));
      return file_.refuse_because(fmt::format("it has the value {} at {}, which {} cannot hold",
                                              misfit->value, as_tuple(place),
                                              kernport_type_name(as)));
    }
  }
  return {};
}

Result<> NpyReader::read_as_stored(std::int64_t first, std::span<std::byte> out) {
  file_.stream.seekg(header_.data_offset +
                     first * static_cast<std::int64_t>(size_of(header_.type)));
  file_.stream.read(reinterpret_cast<char*>(out.data()), std::ssize(out));
  if (file_.stream.eof()) return file_.refuse_because("it was truncated while it was being read");
  if (!file_.stream) return file_.refuse_because(std::generic_category().message(errno));
  if (header_.swapped) swap_bytes(header_.type, out);
  return {};
}

Shape NpyReader::place_of(std::int64_t element) const {
  const std::size_t rank = header_.shape.size();
  Shape place(rank);
  for (std::size_t step = 0; step < rank; ++step) {
    const std::size_t axis = header_.fortran_order ? step : rank - 1 - step;
    place[axis] = element % header_.shape[axis];
    element /= header_.shape[axis];
  }
  return place;
}

}  // namespace kernport::files
