#include "bench/report.hpp"

#include <nlohmann/json.hpp>

#include "support/fail.hpp"

namespace kernport::bench {
namespace {

using Json = nlohmann::ordered_json;

// A schedule is the user's text and a device's name is a driver's: either may be bad UTF-8.
std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const char* boundary_of(const Row& row) {
  return row.boundary ? boundary_names.at(static_cast<std::size_t>(*row.boundary)) : "";
}

std::string as_json(const Row& row) {
  Json json = {{"name", row.name}};
  if (!row.shape.empty()) json["shape"] = row.shape;
  if (row.boundary) json["boundary"] = boundary_of(row);
  if (!row.schedule.empty()) json["schedule"] = row.schedule;
  if (row.figure)
    json["value"] = row.figure->value;
  else
    json["error"] = row.figure.error().message;
  json["unit"] = row.unit;
  if (row.figure && row.figure->steps_a_sweep != 0) {
    json["steps_a_sweep"] = row.figure->steps_a_sweep;
    json["steps_a_run"] = row.figure->steps_a_run;
  }
  if (row.copy_share) json["copy_share"] = *row.copy_share;
  if (row.gain) json["gain"] = *row.gain;
  return dump(json);
}

std::string as_words(const Row& row, const Figure& figure) {
  std::string words = fmt::format("{:>10.3f} {:<7}", figure.value, row.unit);
  if (row.copy_share) words += fmt::format("{:>6.1f}% of copy  ", 100 * *row.copy_share);
  if (row.gain) words += fmt::format("{:>6.2f} x plain,", *row.gain);
  if (figure.steps_a_sweep == 1) words += " not fused  ";
  if (figure.steps_a_sweep > 1) words += fmt::format(" {} steps a sweep  ", figure.steps_a_sweep);
  return words;
}

std::string as_line(const Row& row) {
  std::string line =
      fmt::format("{:<18}{:<14}{:<9}", row.name, format_shape(row.shape), boundary_of(row));
  if (row.figure) line += as_words(row, *row.figure);
  line += row.schedule;
  if (!row.figure) line += " failed: " + row.figure.error().message;
  return line.erase(line.find_last_not_of(" \n") + 1) + '\n';
}

}  // namespace

std::string format_shape(const Shape& shape) {
  std::string text;
  for (const std::int64_t extent : shape)
    text += (text.empty() ? "" : "x") + std::to_string(extent);
  return text;
}

Report::Report(std::FILE* out, const Options& options, const Device& device)
    : out_(out), json_(options.json) {
  const kernport_device_info info = device.info();
  if (json_) {
    const Json about = {{"name", info.name},
                        {"backend", device.backend()},
                        {"gpu", is_gpu(device)},
                        {"compute_units", info.compute_units}};
    write(fmt::format(R"({{"device":{},"rows":[)", dump(about)));
  } else {
    write(fmt::format("{} through {}\n", info.name, device.backend()));
  }
}

void Report::add(const Row& row) {
  write(json_ ? (row_count_ == 0 ? "\n" : ",\n") + as_json(row) : as_line(row));
  ++row_count_;
  if (!row.figure) failed_.push_back(row);
}

Result<> Report::finish() {
  if (json_) write("\n]}\n");
  if (std::ferror(out_)) return fail(Status::io_failed, "the figures could not be written");
  if (failed_.empty()) return {};
  Error error = failed_.front().figure.error();
  error.message = fmt::format("{} of {} rows failed, first {}: {}", failed_.size(), row_count_,
                              failed_.front().name, error.message);
  return Failure(std::move(error));
}

void Report::write(const std::string& text) const {
  std::fputs(text.c_str(), out_);
  std::fflush(out_);
}

}  // namespace kernport::bench
