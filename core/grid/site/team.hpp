// One member's end of a team, and what all members do together. A simulation that is not split has
// a team of one, on which these cost nothing.
#pragma once

#include <kernport/team.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "support/fail.hpp"

namespace kernport::grid {

// Copies share the table.
class Team {
 public:
  using Bytes = std::vector<std::byte>;

  Team() = default;
  // Null gives a team of one.
  [[nodiscard]] static Result<Team> join(const kernport_team* table);

  int member() const { return link_ ? static_cast<int>(link_->table.member) : 0; }
  int members() const { return link_ ? static_cast<int>(link_->table.members) : 1; }
  std::uint32_t member_on_host() const { return link_ ? link_->table.member_on_host : 0; }
  bool is_alone() const { return members() == 1; }
  // It writes the files.
  bool leads() const { return member() == 0; }
  bool reaches_memory_of(std::string_view backend) const;
  // Some member has abandoned it.
  bool is_broken() const { return link_ && link_->is_broken; }
  // Whether the last `agree` that failed gave this error, so that all members have it.
  bool has_agreed_on(const Error& error) const { return link_ && link_->agreed == error.message; }

  // All members make each of these calls, in one order.

  // The failure of the first member that has one, on all. The team stays usable.
  [[nodiscard]] Result<> agree(Result<> own) const;
  // Each member's bytes in turn, where all give as many.
  [[nodiscard]] Result<Bytes> gather(std::span<const std::byte> own) const;
  template <class T>
  [[nodiscard]] Result<std::vector<T>> gather_lists(std::span<const T> own) const {
    KERNPORT_LET(bytes, gather(std::as_bytes(own)));
    std::vector<T> values(own.size() * members());
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
    return values;
  }
  template <class T>
  [[nodiscard]] Result<std::vector<T>> gather_values(const T& own) const {
    return gather_lists<T>({&own, 1});
  }
  // `what` is a plural, for the refusal.
  template <class T>
  [[nodiscard]] Result<> check_same(const T& own, std::string_view what) const {
    KERNPORT_LET(all, gather_values(own));
    if (std::ranges::count(all, own) == members()) return {};
    return refuse("the members of the team were given different {}", what);
  }
  // The bytes of member `from`, of any length. Those of the others are ignored.
  [[nodiscard]] Result<Bytes> broadcast(std::span<const std::byte> bytes, int from = 0) const;
  [[nodiscard]] Result<bool> any(bool own) const;

  // Between some members.

  [[nodiscard]] Result<> start(std::span<const kernport_message> sends,
                               std::span<const kernport_message> receives) const;
  [[nodiscard]] Result<> wait() const;
  // Both wait. Nothing travels if there are no bytes.
  [[nodiscard]] Result<> send(Bytes& bytes, int to) const;
  [[nodiscard]] Result<> receive(Bytes& bytes, int from) const;
  // For a failure while the others may be waiting for anything. The team is of no use afterwards.
  [[nodiscard]] Failure abandon(Error error) const;
  // Runs work that the others take part in, and abandons them if it throws.
  [[nodiscard]] Result<> together(const std::function<Result<>()>& work) const;

 private:
  struct Link {
    explicit Link(const kernport_team& given);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    kernport_team table;
    std::string device_backend;
    bool is_broken = false;
    std::string agreed;
  };

  [[nodiscard]] Failure break_off(Error error) const;
  [[nodiscard]] Result<> outcome_of(kernport_status status) const;
  // Both messages lie in `memory`, and either may be empty.
  [[nodiscard]] Result<> trade(Bytes& memory, kernport_message send,
                               kernport_message receive) const;

  std::shared_ptr<Link> link_;
};

// For the memory of messages in a broken team. No transport can take back what it has begun to
// send.
void keep_for_ever(std::shared_ptr<const void> memory);

}  // namespace kernport::grid
