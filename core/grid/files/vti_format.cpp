// Saves a field as VTK image data: one point for each cell, with the last axis as x.
#include <fmt/core.h>

#include <bit>
#include <limits>

#include "grid/files/convert.hpp"
#include "grid/files/formats.hpp"
#include "grid/files/xml.hpp"

namespace kernport::files {
namespace {

constexpr std::size_t vtk_rank = 3;

std::string vtk_name(kernport_type type) {
  const char initial = *kernport_type_name(type);
  const char* const kind = initial == 'f' ? "Float" : initial == 'i' ? "Int" : "UInt";
  return fmt::format("{}{}", kind, 8 * size_of(type));
}

std::string preamble(const Field& field, kernport_type type) {
  Shape xyz(field.grid.rbegin(), field.grid.rend());
  xyz.resize(vtk_rank, 1);
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<VTKFile type="ImageData" version="1.0" byte_order="{order}Endian" header_type="UInt64">
  <ImageData WholeExtent="{extent}" Origin="0 0 0" Spacing="1 1 1">
    <Piece Extent="{extent}">
      <PointData {role}="{name}">
        <DataArray type="{type}" Name="{name}" NumberOfComponents="{components}" format="appended" offset="0"/>
      </PointData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)",
      fmt::arg("order", std::endian::native == std::endian::little ? "Little" : "Big"),
      fmt::arg("extent", fmt::format("0 {} 0 {} 0 {}", xyz[0] - 1, xyz[1] - 1, xyz[2] - 1)),
      fmt::arg("role", field.components == 3 ? "Vectors" : "Scalars"),
      fmt::arg("name", escaped(field.name)), fmt::arg("type", vtk_name(type)),
      fmt::arg("components", field.elements_per_cell()));
}

Result<> write_vti(const Field& field, WholeFile& file) {
  const bool vtk_lacks_it = field.type == KERNPORT_F16 || field.type == KERNPORT_BF16;
  const kernport_type type = vtk_lacks_it ? kernport_type{KERNPORT_F32} : field.type;
  const std::uint64_t size = volume(field.shape()) * size_of(type);
  KERNPORT_TRY(file.write(preamble(field, type)));
  KERNPORT_TRY(file.write(std::as_bytes(std::span(&size, 1))));
  KERNPORT_TRY(field.write_to(file, type));
  return file.write("\n  </AppendedData>\n</VTKFile>\n");
}

}  // namespace

constinit const Format vti_format = {.extension = ".vti",
                                     .write = write_vti,
                                     .max_rank = vtk_rank,
                                     .max_extent = std::numeric_limits<std::int32_t>::max(),
                                     .limited_axes = vtk_rank};

}  // namespace kernport::files
