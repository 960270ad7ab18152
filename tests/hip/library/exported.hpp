// HIP's declarations, for a library that defines them.
#pragma once

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)
#include "hip_api.hpp"
#pragma GCC visibility pop
