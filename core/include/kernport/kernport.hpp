// All of kernport's C++ API for programs, except the expression builder in builder.hpp.
#pragma once

#include <kernport/arrays.hpp>
#include <kernport/checkpoint.hpp>
#include <kernport/embedded.hpp>
#include <kernport/files.hpp>
#include <kernport/launcher.hpp>
#include <kernport/program.hpp>
#include <kernport/records.hpp>
#include <kernport/runtime.hpp>
#include <kernport/series.hpp>
#include <kernport/simulation.hpp>
