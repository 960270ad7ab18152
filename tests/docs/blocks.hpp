// The manual's blocks as text, under the names that manual.py gives them.
#pragma once

#include <map>
#include <string>

namespace docs {

inline const std::string& block(const std::string& name) {
  static const std::map<std::string, std::string> all = {
#include "blocks.inc"
  };
  return all.at(name);
}

}  // namespace docs
