// The cells that a work item holds as it marches, and their exchange with the items around it.
//
// A round computes one plane of every stage. Several are written out in one pass of the loop, and
// are numbered from 0 there, so cells that an earlier pass made have negative rounds.
#pragma once

#include "codegen/lower/fused/frame.hpp"

namespace kernport::codegen {

// The shared array of each parcel.
std::vector<SymbolId> declare_parcels(const SweepFrame& frame);

class Registers {
 public:
  // Declares the variables that carry cells from pass to pass.
  Registers(const SweepFrame& frame, std::span<const SymbolId> parcels);

  void begin_pass(Value rounds_done);
  void begin_round();
  void end_round();
  void end_pass();

  Value get(const HeldCell& cell, int age) const { return known_.at({cell, round_ - age}); }
  void put(const HeldCell& cell, Value value) { known_[{cell, round_}] = value; }
  // Gets what the stage is the first to need from other items.
  void fetch_for(int stage);
  // Sends what others need of the stage's results in this very round.
  void send_from(int stage);

 private:
  // What is exchanged around one stage.
  struct Exchanges {
    std::vector<Delivery> deliveries;
    std::vector<HeldCell> shuffled;
    std::vector<std::size_t> parcels;
  };

  void send(std::size_t parcel);
  void receive(const Delivery& delivery);
  Value slot(const Parcel& parcel, int round, Value item) const;

  const SweepFrame& frame_;
  Writer& writer_;
  const Holdings& holdings_;
  std::span<const SymbolId> parcels_;
  std::vector<Exchanges> exchanges_;  // by stage
  Value item_;
  Value rounds_done_;
  int round_ = 0;
  bool has_unseen_parcels_ = false;
  std::map<std::pair<HeldCell, int>, SymbolId> carried_;  // by cell and round
  std::map<std::pair<HeldCell, int>, Value> known_;
};

}  // namespace kernport::codegen
