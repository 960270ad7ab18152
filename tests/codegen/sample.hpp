// The first kernel of some text, on aligned arrays of one shape, in a made-up dialect.
#pragma once

#include <map>

#include "codegen/language/parse.hpp"
#include "codegen/schedule/plan.hpp"
#include "support/results.hpp"

namespace kernport::codegen {

using Templates = std::map<std::string, std::string>;

inline Result<Dialect> read_dialect(const Templates& templates) {
  std::vector<kernport_dialect_entry> entries;
  for (const auto& [key, text] : templates) entries.push_back({key.c_str(), text.c_str()});
  return Dialect::read(entries);
}

struct Sample {
  Sample(std::string_view text, const Shape& shape, const Templates& templates)
      : program(test::unwrap(parse(text, "sample"))),
        footprint(footprint_of(program, program.kernels[0])),
        dialect(test::unwrap(read_dialect(templates))),
        geometry{shape, test::unwrap(covered_box(program, program.kernels[0], shape))} {
    Layout layout{.aligned_lanes = max_lanes, .buffer_elements = 1};
    for (int axis = program.rank - 1; axis >= 0; --axis) {
      layout.strides[axis] = layout.buffer_elements;
      layout.buffer_elements *= shape[axis];
    }
    geometry.layouts.assign(program.fields.size(), layout);
  }

  Task task() const { return {program, program.kernels[0], footprint, geometry, dialect}; }
  Plan plan(std::string_view request = "") const {
    return make_plan(task(),
                     choose_schedule(task(), {}, test::unwrap(parse_schedule(request)).plain));
  }

  Program program;
  Footprint footprint;
  Dialect dialect;
  Geometry geometry;
};

}  // namespace kernport::codegen
