// One member's end of a team, and what all members do together. A simulation that is not split has
// a team of one, on which these cost nothing.
#pragma once

#include <kernport/team.h>

#include <cstring>
#include <kernport/result.hpp>
#include <memory>
#include <span>
#include <vector>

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
  bool is_alone() const { return members() == 1; }
  // It writes the files.
  bool leads() const { return member() == 0; }
  bool reaches_memory_of(std::string_view backend) const;

  // All members make each of these calls, in one order.

  // The failure of the first member that has one, on all. The team stays usable.
  [[nodiscard]] Result<> agree(Result<> own) const;
  // Each member's bytes in turn, where all give as many.
  [[nodiscard]] Result<Bytes> gather(std::span<const std::byte> own) const;
  template <class T>
  [[nodiscard]] Result<std::vector<T>> gather_values(const T& own) const {
    KERNPORT_LET(bytes, gather(std::as_bytes(std::span(&own, 1))));
    std::vector<T> values(members());
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }
  // The bytes of member `from`, of any length. Those of the others are ignored.
  [[nodiscard]] Result<Bytes> broadcast(std::span<const std::byte> bytes, int from = 0) const;
  [[nodiscard]] Result<bool> any(bool own) const;

  // Between some members.

  [[nodiscard]] Result<> start(std::span<const kernport_message> sends,
                               std::span<const kernport_message> receives) const;
  [[nodiscard]] Result<> wait() const;
  // For a failure while the others may be waiting for anything. The team is of no use afterwards.
  [[nodiscard]] Failure abandon(Error error) const;

 private:
  struct Link {
    explicit Link(const kernport_team& given);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    kernport_team table;
    std::string device_backend;
    bool is_broken = false;
    std::vector<Bytes> unsent;  // which the transport may still read, once the team is broken
  };

  [[nodiscard]] Result<> outcome_of(kernport_status status) const;
  // Both messages lie in `memory`, and either may be empty.
  [[nodiscard]] Result<> trade(Bytes& memory, kernport_message send,
                               kernport_message receive) const;

  std::shared_ptr<Link> link_;
};

inline kernport_message message_of(std::span<std::byte> bytes, int member) {
  return {bytes.data(), bytes.size(), static_cast<std::uint32_t>(member), 0};
}

}  // namespace kernport::grid
