#include "grid/files/png_reader.hpp"

#include <algorithm>
#include <cmath>

#include "grid/files/convert.hpp"
#include "grid/files/field.hpp"
#include "support/log.hpp"

namespace kernport::files {
namespace {

constexpr double full_level = 65535;

bool takes_levels(kernport_type type) { return type > KERNPORT_F64 && type != KERNPORT_BOOL; }

// A level in thousandths of a 16-bit one, and how opaque it is. All products stay exact.
double value_of(double thousandths, double alpha, kernport_type type, int top_level) {
  if (takes_levels(type)) return std::round(thousandths * top_level / (1000 * full_level));
  const double share = thousandths * alpha / (1000 * full_level * full_level);
  return type == KERNPORT_BOOL ? std::ceil(share) : share;
}

// By the weights of ITU-R BT.601, which leave a grey as it is.
double brightness(const PngDecoder::Pixel& pixel) {
  return 299.0 * pixel[0] + 587.0 * pixel[1] + 114.0 * pixel[2];
}

}  // namespace

Result<PngReader> PngReader::open(InputFile file, kernport_type type, std::int64_t components) {
  if (components == 2 || components > 4)
    return file.refuse_because(fmt::format(
        "a picture gives 1 component (grey), 3 (RGB) or 4 (RGBA), not {}; use .npy", components));
  PngReader reader;
  reader.png_ = std::make_unique<PngDecoder>(std::move(file));
  reader.type_ = type;
  reader.components_ = components;
  KERNPORT_TRY(reader.png_->begin(takes_levels(type) && components <= 1));
  return reader;
}

Shape PngReader::shape() const {
  Shape all = {png_->height(), png_->width()};
  if (components_ != 0) all.push_back(components_);
  return all;
}

Result<> PngReader::read(std::int64_t count, std::byte* out) {
  for (std::size_t wanted = count * size_of(type_); wanted > 0;) {
    if (bytes_left_ == 0) KERNPORT_TRY(load_row());
    const std::size_t taken = std::min(wanted, bytes_left_);
    out = std::copy_n(&row_[row_.size() - bytes_left_], taken, out);
    bytes_left_ -= taken;
    wanted -= taken;
  }
  return {};
}

Result<> PngReader::load_row() {
  KERNPORT_TRY(png_->next_row(pixels_));
  const int top = png_->top_level();
  std::vector<double> values;
  for (const PngDecoder::Pixel& pixel : pixels_) {
    if (components_ <= 1) {
      values.push_back(value_of(brightness(pixel), pixel[3], type_, top));
      continue;
    }
    for (const std::uint16_t sample : std::span(pixel).first(components_))
      values.push_back(value_of(1000.0 * sample, full_level, type_, top));
  }

  bytes_left_ = values.size() * size_of(type_);
  row_.resize(bytes_left_);
  if (const auto misfit =
          convert(KERNPORT_F64, std::as_bytes(std::span(values)), type_, &row_[0])) {
    const auto column = static_cast<std::int64_t>(misfit->index * pixels_.size() / values.size());
    return png_->file().refuse_because(
        fmt::format("it has the level {} at {}, which {} cannot hold", misfit->value,
                    as_tuple(Shape{rows_done_, column}), kernport_type_name(type_)));
  }

  ++rows_done_;
  if (type_ == KERNPORT_BOOL && components_ <= 1) survey_mask();
  return {};
}

// Some pictures look like masks but are none: a black drawing on a transparent ground, a plot in
// colours, or one whose black has been smoothed or has been through a JPEG.
void PngReader::survey_mask() {
  constexpr double dark = 0.1;  // under pure blue
  for (const PngDecoder::Pixel& pixel : pixels_) {
    const double share = value_of(brightness(pixel), pixel[3], KERNPORT_F64, 0);
    has_black_ |= share == 0;
    nearly_black_ += share > 0 && share < dark ? 1 : 0;
    brightest_ = std::max(brightest_, share);
  }
  if (rows_done_ < png_->height()) return;
  constexpr const char* rule =
      "a pixel is false only if it is black or transparent. For another threshold, load it into "
      "a float field";
  if (!has_black_ || brightest_ == 0)
    log(LogLevel::warning, "the mask '{}' is {} everywhere: {}", png_->file().path, !has_black_,
        rule);
  else if (nearly_black_ > 0 && brightest_ >= 0.5)
    log(LogLevel::warning, "the mask '{}' is true in {} nearly black pixel{}: {}",
        png_->file().path, nearly_black_, nearly_black_ == 1 ? "" : "s", rule);
}

}  // namespace kernport::files
