#include "grid/site/team.hpp"

#include <mutex>
#include <utility>

#include "support/abi.hpp"

namespace kernport::grid {
namespace {

kernport_message message_of(std::span<std::byte> bytes, int member) {
  return {bytes.data(), bytes.size(), static_cast<std::uint32_t>(member), 0};
}

// What all members meet is the leader's to tell, and reads as it would with no team.
std::string signature_of(int member, int members) {
  return member == 0 ? std::string() : fmt::format(" (on member {} of {})", member, members);
}

}  // namespace

void keep_for_ever(std::shared_ptr<const void> memory) {
  static std::mutex mutex;
  static auto* const kept = new std::vector<std::shared_ptr<const void>>;
  const std::lock_guard lock(mutex);
  kept->push_back(std::move(memory));
}

Team::Link::Link(const kernport_team& given)
    : table(given), device_backend(given.device_backend != nullptr ? given.device_backend : "") {
  if (table.retain != nullptr) table.retain(table.context);
}

Team::Link::~Link() {
  if (table.release != nullptr) table.release(table.context);
}

Result<Team> Team::join(const kernport_team* table) {
  if (table == nullptr) return Team();
  KERNPORT_LET(team, read_struct(table));
  if (team.member >= team.members || team.members > INT32_MAX / 2)
    return refuse("a team of {} has no member {}", team.members, team.member);
  KERNPORT_REQUIRE(team.start, team.wait, team.abandon, team.failure);
  Team joined;
  if (team.members > 1) joined.link_ = std::make_shared<Link>(team);
  return joined;
}

bool Team::reaches_memory_of(std::string_view backend) const {
  return link_ && link_->device_backend == backend;
}

Result<> Team::agree(Result<> own) const {
  if (is_alone() || (link_->is_broken && !own)) return own;
  KERNPORT_LET(statuses, gather_values(own ? 0 : static_cast<int>(own.error().status)));
  const auto failed = std::ranges::find_if(statuses, [](int status) { return status != 0; });
  if (failed == statuses.end()) return {};

  const int first = static_cast<int>(failed - statuses.begin());
  const std::string text = own ? std::string() : own.error().message + '\0' + own.error().log;
  KERNPORT_LET(bytes, broadcast(std::as_bytes(std::span(text)), first));
  const std::string told(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const std::size_t end = told.find('\0');
  link_->agreed = told.substr(0, end) + signature_of(first, members());
  return Failure(Error{static_cast<Status>(*failed), link_->agreed,
                       first == member() ? own.error().vendor_code : 0, told.substr(end + 1)});
}

// Each round doubles what a member knows of those after it (Bruck and others, 1997).
Result<Team::Bytes> Team::gather(std::span<const std::byte> own) const {
  const std::size_t size = own.size();
  Bytes all(size * members());
  std::ranges::copy(own, all.begin());
  for (int known = 1; known < members(); known *= 2) {
    const std::size_t count = size * std::min(known, members() - known);
    KERNPORT_TRY(trade(
        all, message_of(std::span(all).first(count), (member() + members() - known) % members()),
        message_of(std::span(all).subspan(size * known, count), (member() + known) % members())));
  }
  std::rotate(all.begin(), all.end() - static_cast<std::ptrdiff_t>(size * member()), all.end());
  return all;
}

// Each round doubles the members that have it.
Result<Team::Bytes> Team::broadcast(std::span<const std::byte> bytes, int from) const {
  KERNPORT_LET(sizes, gather_values<std::uint64_t>(bytes.size()));
  Bytes shared(sizes[from]);
  if (member() == from) std::ranges::copy(bytes, shared.begin());
  const int place = (member() + members() - from) % members();
  for (int have = 1; have < members(); have *= 2) {
    if (place < have && place + have < members())
      KERNPORT_TRY(send(shared, (member() + have) % members()));
    else if (place >= have && place < 2 * have)
      KERNPORT_TRY(receive(shared, (member() + members() - have) % members()));
  }
  return shared;
}

Result<bool> Team::any(bool own) const {
  if (is_alone()) return own;
  KERNPORT_LET(all, gather_values<std::uint8_t>(own ? 1 : 0));
  return std::ranges::count(all, 1) > 0;
}

Result<> Team::start(std::span<const kernport_message> sends,
                     std::span<const kernport_message> receives) const {
  if (sends.empty() && receives.empty()) return {};
  return outcome_of(link_->table.start(link_->table.context, sends.data(),
                                       static_cast<std::uint32_t>(sends.size()), receives.data(),
                                       static_cast<std::uint32_t>(receives.size())));
}

Result<> Team::wait() const {
  return is_alone() ? Result<>() : outcome_of(link_->table.wait(link_->table.context));
}

Result<> Team::send(Bytes& bytes, int to) const { return trade(bytes, message_of(bytes, to), {}); }

Result<> Team::receive(Bytes& bytes, int from) const {
  return trade(bytes, {}, message_of(bytes, from));
}

Result<> Team::together(const std::function<Result<>()>& work) const {
  try {
    return work();
  } catch (...) {
    const auto status = static_cast<Status>(report_exception());
    return abandon({status, reported().message});
  }
}

Failure Team::abandon(Error error) const {
  if (!is_broken()) error.message += signature_of(member(), members());
  return break_off(std::move(error));
}

Failure Team::break_off(Error error) const {
  if (!is_alone() && !std::exchange(link_->is_broken, true)) {
    const std::string text = error.log.empty() ? error.message : error.message + '\n' + error.log;
    link_->table.abandon(link_->table.context, static_cast<kernport_status>(error.status),
                         text.c_str());
    // So that nothing more is written to the memory of a message.
    link_->table.wait(link_->table.context);
  }
  return Failure(std::move(error));
}

Result<> Team::outcome_of(kernport_status status) const {
  if (status == KERNPORT_OK) return {};
  const char* const message = link_->table.failure(link_->table.context);
  return break_off({static_cast<Status>(status), message != nullptr ? message : "the team failed"});
}

Result<> Team::trade(Bytes& memory, kernport_message send, kernport_message receive) const {
  Result<> traded = start({&send, send.size > 0 ? 1U : 0U}, {&receive, receive.size > 0 ? 1U : 0U});
  if (traded) traded = wait();
  if (!traded) keep_for_ever(std::make_shared<Bytes>(std::move(memory)));
  return traded;
}

}  // namespace kernport::grid
