/* Series: numbered files of a simulation's fields, written while it goes on computing.
 *
 * The frames of "u.npy" are u_000100.npy, u_000200.npy and so on, in any format of files.h. Those
 * of "u.vti" are also listed, with their times, in u.pvd, which ParaView opens and which is valid
 * after each frame. The path "u.pvd" means the same. One thread at a time may use a series. */
#ifndef KERNPORT_SERIES_H
#define KERNPORT_SERIES_H

#include <kernport/files.h>

typedef struct kernport_series kernport_series;

/* Fails as kernport_files_check does, and writes nothing. Numbers have six digits, or as many as
 * `last_step`, which may be 0. The simulation is retained. */
KERNPORT_FALLIBLE kernport_status kernport_series_create(kernport_simulation* simulation,
                                                         const kernport_output* outputs,
                                                         uint32_t count, uint64_t last_step,
                                                         kernport_series** out_series);
KERNPORT_API void kernport_series_retain(kernport_series* series);
/* Releasing the last reference waits for the frame that is being written. */
KERNPORT_API void kernport_series_release(kernport_series* series);

/* Goes on from an earlier run that had come to `step`: each index keeps the frames that it lists up
 * to there. Call it before the first frame. */
KERNPORT_FALLIBLE kernport_status kernport_series_resume(kernport_series* series, uint64_t step);

/* Waits as the next function does, copies the fields within the device, and leaves a thread to
 * write them. If there is no room for that copy, it writes them itself. `step` numbers the files,
 * and must rise from frame to frame. This call, and no other, uses the simulation. */
KERNPORT_FALLIBLE kernport_status kernport_series_add(kernport_series* series, uint64_t step,
                                                      double time);
/* Waits until the last frame has been written, and fails, once, if it could not be. */
KERNPORT_FALLIBLE kernport_status kernport_series_wait(kernport_series* series);

#endif
