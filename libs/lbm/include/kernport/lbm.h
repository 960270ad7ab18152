/* libkernport_lbm: lattice Boltzmann flows. See docs/lbm.md.
 *
 * All is in lattice units: a cell is 1 wide, a step lasts 1, and the density is 1. Component n of a
 * vector points along axis n. The grid wraps around on every axis, so walls are cells of it.
 *
 * An *expression* is text in the kernel language, and NULL or "" leaves it out. In it `x` is the
 * position, a vector, with the centres of cells at whole numbers.
 *
 * The rules of base.h hold. One thread at a time may use a flow and its simulation, and every call
 * returns when its work has ended. */
#ifndef KERNPORT_LBM_H
#define KERNPORT_LBM_H

#include <kernport/simulation.h>

#ifdef KERNPORT_BUILDING_LBM
#define KERNPORT_LBM_VISIBLE KERNPORT_EXPORT
#else
#define KERNPORT_LBM_VISIBLE
#endif
#define KERNPORT_LBM_API KERNPORT_EXTERN KERNPORT_LBM_VISIBLE
#define KERNPORT_LBM_FALLIBLE KERNPORT_EXTERN KERNPORT_NODISCARD KERNPORT_LBM_VISIBLE

typedef struct kernport_lbm_flow kernport_lbm_flow;

typedef uint32_t kernport_lbm_lattice;
enum {
  KERNPORT_LBM_USUAL_LATTICE = 0, /* D2Q9 for two axes, and D3Q19 for three */
  KERNPORT_LBM_D2Q9 = 1,
  KERNPORT_LBM_D3Q19 = 2,
  KERNPORT_LBM_D3Q27 = 3
};

typedef uint32_t kernport_lbm_collision;
enum { KERNPORT_LBM_SRT = 0, KERNPORT_LBM_TRT = 1, KERNPORT_LBM_REGULARISED = 2 };

/* Cells that are not fluid: a resting wall, unless it has a velocity or a pressure. Those two
 * expressions may also use `t`, the time. */
typedef struct kernport_lbm_boundary {
  uint32_t struct_size;
  const char* where;    /* true in its cells. Default: where `distance` is at most 0, or none */
  const char* distance; /* from its surface, positive in the fluid. Default: on the cells' faces */
  const char* velocity; /* of a moving wall or an inflow */
  const char* pressure; /* of an outflow, which has no velocity and no distance */
} kernport_lbm_boundary;

typedef struct kernport_lbm_problem {
  uint32_t struct_size;
  kernport_lbm_lattice lattice;
  kernport_lbm_collision collision;
  /* Of the populations and the results: f32, the default, f64 or f16. Arithmetic is in f32, unless
   * this is f64. */
  kernport_type storage;
  double viscosity;             /* kinematic; above 0 */
  double smagorinsky;           /* the constant of the eddy viscosity, such as 0.1. 0: none */
  const char* declarations;     /* kernel text for the expressions to use, and your own kernels */
  const char* body_force;       /* these three are expressions. This one may use `t` */
  const char* initial_velocity; /* default: 0 */
  const char* initial_pressure; /* default: 0 */
  /* At most 255, of one struct_size, and numbered from 1. Where they overlap, the last wins. */
  const kernport_lbm_boundary* boundaries;
  uint32_t boundary_count;
  uint32_t reserved; /* zero */
} kernport_lbm_problem;

/* Copies the problem. `options` may be NULL. */
KERNPORT_LBM_FALLIBLE kernport_status
kernport_lbm_flow_create(const kernport_lbm_problem* problem, const int64_t* shape, uint32_t rank,
                         const kernport_simulation_options* options, kernport_lbm_flow** out_flow);
KERNPORT_LBM_API void kernport_lbm_flow_retain(kernport_lbm_flow* flow);
KERNPORT_LBM_API void kernport_lbm_flow_release(kernport_lbm_flow* flow);

typedef struct kernport_lbm_flow_info {
  uint32_t struct_size;
  /* Not retained. It holds all of the flow's state, and serves for all but taking steps.
   *   field mask : u8   0 for fluid, or the number of a boundary, or any other for a resting wall.
   *                     Write or load it before the flow's first run, and not after.
   *   fields pressure and velocity, in the type of the storage
   *   parameters viscosity, smagorinsky and magic */
  kernport_simulation* simulation;
  const char* text; /* the simulation's program. It lives as long as the flow */
} kernport_lbm_flow_info;

KERNPORT_LBM_FALLIBLE kernport_status kernport_lbm_flow_describe(kernport_lbm_flow* flow,
                                                                 kernport_lbm_flow_info* out_info);

/* Takes any number of steps, and then fills the fields `pressure` and `velocity`. A flow that
 * diverges stops within 256 steps, with KERNPORT_NOT_A_NUMBER and a message that has the exact
 * step. Later runs fail in the same way. */
KERNPORT_LBM_FALLIBLE kernport_status kernport_lbm_flow_run(kernport_lbm_flow* flow,
                                                            uint64_t steps);
/* The same without the two fields, which get no memory until they are used. */
KERNPORT_LBM_FALLIBLE kernport_status kernport_lbm_flow_advance(kernport_lbm_flow* flow,
                                                                uint64_t steps);

/* The force of the fluid on the cells that have this number in the mask, from 1 to 255. It is one
 * value for each axis. */
KERNPORT_LBM_FALLIBLE kernport_status kernport_lbm_flow_force(kernport_lbm_flow* flow,
                                                              uint32_t boundary, double* out_force);

#endif
