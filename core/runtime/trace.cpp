// Streams the trace into a temporary file, which takes its name when the process exits.
#include "runtime/trace.hpp"

#include <atomic>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>

#include "platform/process.hpp"
#include "platform/system.hpp"
#include "runtime/loader/epoch.hpp"
#include "support/log.hpp"
#include "support/whole_file.hpp"

namespace kernport::runtime::trace {
namespace {

const std::int64_t first_process = platform::process_id();

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string microseconds(Clock::duration time) {
  return fmt::format("{:.3f}", std::chrono::duration<double, std::micro>(time).count());
}

// The trace of one process.
class Writer {
 public:
  Writer() {
    std::error_code ignored;
    path_ = std::filesystem::absolute(platform::path_from(platform::environment("KERNPORT_TRACE")),
                                      ignored);
    if (process != first_process) path_ += fmt::format(".{}", process);
  }

  void add(Track track, std::string_view members) {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    text_ += fmt::format(R"({}{{"pid":{},"tid":{},{}}})", separator_, process, track, members);
    separator_ = ",\n";
    if (text_.size() >= max_buffered_bytes) give_up_unless(flush());
  }

  void close() {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    text_ += "\n]}\n";
    give_up_unless(flush().and_then([&] { return file_->commit(); }));
    closed_ = true;
  }

  const std::int64_t process = platform::process_id();

 private:
  static constexpr std::size_t max_buffered_bytes = 1 << 18;

  Result<> flush() {
    if (!file_) {
      KERNPORT_LET(created, WholeFile::create(path_, {.durable = false}));
      file_.emplace(std::move(created));
    }
    return file_->write(std::exchange(text_, {}));
  }

  void give_up_unless(const Result<>& written) {
    if (written) return;
    closed_ = true;
    file_.reset();
    log(LogLevel::warning, "KERNPORT_TRACE: there will be no trace: {}", written.error().message);
  }

  std::mutex mutex_;
  std::filesystem::path path_;
  std::optional<WholeFile> file_;
  std::string text_ = R"({"traceEvents":[)";
  std::string_view separator_ = "\n";
  bool closed_ = false;
};

std::atomic<Writer*> current = nullptr;

// The child of a fork leaves its parent's writer alone: the file is shared, and the lock may be
// taken.
Writer& writer() {
  Writer* known = current;
  if (known != nullptr && known->process == platform::process_id()) return *known;
  auto fresh = std::make_unique<Writer>();
  if (!current.compare_exchange_strong(known, fresh.get())) return *known;
  if (known != nullptr) abandon(known);
  return *fresh.release();
}

// Tracing never fails the work that it watches.
template <class Body>
void if_memory_allows(const Body& body) noexcept try {
  body();
} catch (const std::exception&) {
  log_line(LogLevel::warning, "KERNPORT_TRACE: there was no memory for part of the trace");
}

// Destroyed after the globals of the program, which may still have work to trace.
const struct Closer {
  ~Closer() {
    Writer* const last = current;
    if (last != nullptr && last->process == platform::process_id())
      if_memory_allows([&] { last->close(); });
  }
} closer;

}  // namespace

bool is_on() {
  static const bool on = !platform::environment("KERNPORT_TRACE").empty();
  return on;
}

Track add_track(std::string_view kind, std::string_view detail) noexcept {
  static std::atomic<Track> tracks = 0;
  const Track track = ++tracks;
  if_memory_allows([&] {
    const auto name = fmt::format("{} {}{}{}", kind, track, detail.empty() ? "" : ": ", detail);
    writer().add(track, fmt::format(R"("ph":"M","name":"thread_name","args":{{"name":{}}})",
                                    json_string(name)));
  });
  return track;
}

void add_span(Track track, const Label& label, Clock::time_point start,
              Clock::time_point end) noexcept {
  if_memory_allows([&] {
    writer().add(
        track,
        fmt::format(R"("ph":"X","cat":"{}","name":{},"ts":{},"dur":{},"args":{{"detail":{}}})",
                    label.category, json_string(label.name), microseconds(start.time_since_epoch()),
                    microseconds(end - start), json_string(label.detail)));
  });
}

Span::~Span() {
  if (!is_on()) return;
  thread_local const Track track = add_track("thread");
  add_span(track, label_, start_, Clock::now());
}

}  // namespace kernport::runtime::trace
