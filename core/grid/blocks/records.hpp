// What `record` statements keep. Rows gather on a tape on the device, and come to the host when
// the tape is full or the run ends.
#pragma once

#include <functional>

#include "grid/site/site.hpp"

namespace kernport::grid {

// Rows of any records, one after the other, in cells as those of the totals.
struct Tape {
  Buffer buffer;
  std::uint64_t cells = 0;   // in use
  std::vector<int> records;  // of each row
};

class Records {
 public:
  Records(const codegen::Program& program, const Site& site)
      : program_(program), site_(site), tables_(program.records.size()) {}

  std::uint64_t cells_of(const codegen::Append& append) const;
  [[nodiscard]] Result<> append(const codegen::Append& append, const Buffer& totals);

  // A graph writes to the same place at each replay, so it gets a tape of its own: what `appends`
  // adds goes onto a new one of that many cells, which is then appended after each replay.
  [[nodiscard]] Result<Tape> divert(std::uint64_t cells, const std::function<Result<>()>& appends);
  [[nodiscard]] Result<> append(const Tape& tape) {
    return append(tape.records, tape.cells, tape.buffer, 0);
  }

  // Brings all rows to the host. Waits for them.
  [[nodiscard]] Result<> drain();
  // The drained rows, as an array of the record's type.
  std::span<const std::byte> table(int record) const { return tables_[record]; }
  std::uint64_t rows(int record) const;
  void extend(int record, std::span<const std::byte> elements);
  void clear();
  // While it stays the same, the tables only grow.
  std::uint64_t edition() const { return edition_; }

 private:
  [[nodiscard]] Result<> append(std::span<const int> records, std::uint64_t cells,
                                const Buffer& from, std::uint64_t first_cell);
  [[nodiscard]] Result<Tape> blank_tape(std::uint64_t cells) const;

  const codegen::Program& program_;
  const Site& site_;
  Tape tape_;
  std::vector<std::vector<std::byte>> tables_;
  std::uint64_t edition_ = 0;
};

}  // namespace kernport::grid
