// A program with one kernel, whose statements each test adds.
#pragma once

#include <gmock/gmock.h>

#include <kernport/builder.hpp>

#include "support/results.hpp"

namespace kernport::test {

using namespace build;
using testing::ElementsAre;
using testing::HasSubstr;

class OneKernel : public testing::Test {
 protected:
  Builder b;
  const Field u = b.field("u", f64[1]), v = b.field("v", f64[1]), w = b.field("w", f64[1]);
  const KernelBuilder k = b.kernel("k");

  std::string body() const {
    const std::string text = unwrap(b.text());
    const std::size_t start = text.find("{\n") + 2;
    return text.substr(start, text.find("\n}") + 1 - start);
  }

  // u, v and w after one step from 2, 3 and 5.
  std::vector<double> outcome() const {
    const Simulation sim = unwrap(b.load({1}));
    for (const auto& [name, value] : {std::pair("u", 2.0), {"v", 3.0}, {"w", 5.0}})
      unwrap(sim.write(name, std::array{value}));
    unwrap(sim.run(1));
    std::vector<double> values;
    for (const char* name : {"u", "v", "w"}) values.push_back(unwrap(sim.read<double>(name))[0]);
    return values;
  }
};

}  // namespace kernport::test
