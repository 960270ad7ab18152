#include "binary.hpp"

namespace kernport::cuda {
namespace {

struct FatbinHeader {
  static constexpr std::string_view magic = "\x50\xed\x55\xba";

  std::uint32_t identity;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t body_size;

  [[nodiscard]] bool fits(std::uint64_t size) const {
    return header_size <= size && body_size <= size - header_size;
  }
};

}  // namespace

Result<cuda_family::Binary> unpack(std::string_view bytes) {
  KERNPORT_LET(binary, cuda_family::unpack(bytes));
  const std::string_view image = binary.image;
  if (is_cubin(image)) {
    KERNPORT_TRY(cuda_family::read_header<cuda_family::ElfHeader>(image, "CUBIN"));
  } else if (image.starts_with(FatbinHeader::magic)) {
    KERNPORT_TRY(cuda_family::read_header<FatbinHeader>(image, "fatbin"));
  } else if (image.substr(0, image.find('\0')).find(".version") == std::string_view::npos) {
    return sdk::fail(Status::bad_input, "the binary is not a CUBIN, a fatbin or PTX");
  }
  return std::move(binary);
}

bool is_cubin(std::string_view image) { return image.starts_with(cuda_family::ElfHeader::magic); }

}  // namespace kernport::cuda
