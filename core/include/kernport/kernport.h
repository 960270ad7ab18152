/* All of kernport's C API for programs. */
#ifndef KERNPORT_KERNPORT_H
#define KERNPORT_KERNPORT_H

#include <kernport/arrays.h>
#include <kernport/checkpoint.h>
#include <kernport/embedded.h>
#include <kernport/files.h>
#include <kernport/graph.h>
#include <kernport/image.h>
#include <kernport/interop.h>
#include <kernport/launch.h>
#include <kernport/launcher.h>
#include <kernport/memory.h>
#include <kernport/modules.h>
#include <kernport/program.h>
#include <kernport/records.h>
#include <kernport/runtime.h>
#include <kernport/series.h>
#include <kernport/simulation.h>
#include <kernport/team.h>

#endif
