/* Teams: processes or threads that each run one part of a simulation's grid. See docs/mpi.md.
 *
 * A team is a table of functions that carry bytes between its members. libkernport_mpi makes one of
 * a communicator, and any other transport can fill one in. One thread at a time calls a member's
 * functions, but not always the same thread. */
#ifndef KERNPORT_TEAM_H
#define KERNPORT_TEAM_H

#include <kernport/base.h>

typedef struct kernport_message {
  void* data;
  uint64_t size;      /* in bytes. Not 0, and the same at both ends */
  uint32_t member;    /* at the other end. Never the caller */
  uint32_t on_device; /* 1 if `data` is an address in device memory: see `device_backend` */
} kernport_message;

typedef struct kernport_team {
  uint32_t struct_size;
  uint32_t member; /* from 0 */
  uint32_t members;
  uint32_t member_on_host; /* its number among those on the same machine, for choosing a device */
  /* The backend whose device memory messages may lie in, such as "cuda". NULL: only the host's.
   * Its devices must have KERNPORT_FEATURE_ADDRESSES. */
  const char* device_backend;
  void* context;

  /* Begins to send and to receive, and need not wait. The two lists last for this call, and their
   * `data` until `wait`. Messages from one member to another are received in the order of their
   * sending. */
  kernport_status (*start)(void* context, const kernport_message* sends, uint32_t send_count,
                           const kernport_message* receives, uint32_t receive_count);
  /* Waits for all that has begun. If it fails, nothing more may be received, but the memory of what
   * was to be sent stays valid for ever. */
  kernport_status (*wait)(void* context);
  /* This member cannot go on. From then on every member's `start` and `wait` fail with this status
   * and this message, and so does a `wait` that has begun. */
  void (*abandon)(void* context, kernport_status status, const char* message);
  /* Why the last `start` or `wait` failed. It lasts until the next call. */
  const char* (*failure)(void* context);
  /* A simulation holds a reference to the context for as long as it lives. Both may be NULL. */
  void (*retain)(void* context);
  void (*release)(void* context);
} kernport_team;

#endif
