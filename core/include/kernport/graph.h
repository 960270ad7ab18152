/* Graphs ("graph/1"): commands that are put together once and replayed as one.
 *
 * A graph keeps alive the handles that its commands use; host memory and contexts are the caller's
 * to keep. */
#ifndef KERNPORT_GRAPH_H
#define KERNPORT_GRAPH_H

#include <kernport/runtime.h>

typedef struct kernport_graph kernport_graph;

/* Nodes are numbered from 0 as they are added or recorded. */
typedef uint32_t kernport_node;

/* The earlier nodes that a new one waits for. */
typedef struct kernport_after {
  const kernport_node* nodes;
  uint32_t count;
} kernport_after;

KERNPORT_FALLIBLE kernport_status kernport_graph_create(kernport_device* device,
                                                        kernport_graph** out_graph);
KERNPORT_API void kernport_graph_retain(kernport_graph* graph);
KERNPORT_API void kernport_graph_release(kernport_graph* graph);
KERNPORT_API uint32_t kernport_graph_size(kernport_graph* graph);

/* Each takes what the queue's call of that name does. `out_node` may be NULL. */
KERNPORT_FALLIBLE kernport_status
kernport_graph_add_launch(kernport_graph* graph, kernport_after after, kernport_kernel* kernel,
                          const kernport_launch_shape* shape, const kernport_argument* arguments,
                          uint32_t count, kernport_node* out_node);
KERNPORT_FALLIBLE kernport_status kernport_graph_add_copy(kernport_graph* graph,
                                                          kernport_after after, kernport_buffer* to,
                                                          uint64_t to_offset, kernport_buffer* from,
                                                          uint64_t from_offset, uint64_t size,
                                                          kernport_node* out_node);
KERNPORT_FALLIBLE kernport_status kernport_graph_add_fill(
    kernport_graph* graph, kernport_after after, kernport_buffer* to, uint64_t offset,
    uint64_t size, const void* pattern, uint32_t pattern_size, kernport_node* out_node);
KERNPORT_FALLIBLE kernport_status kernport_graph_add_call(kernport_graph* graph,
                                                          kernport_after after,
                                                          kernport_host_function* function,
                                                          void* context, kernport_node* out_node);
/* The child as it is now: later changes to it do not show. */
KERNPORT_FALLIBLE kernport_status kernport_graph_add_child(kernport_graph* graph,
                                                           kernport_after after,
                                                           kernport_graph* child,
                                                           kernport_node* out_node);

/* Between these two, each command for the queue becomes a node after the last, and nothing runs.
 * That holds whichever thread gives it. Calls that would wait for the queue, and events, are
 * refused. */
KERNPORT_FALLIBLE kernport_status kernport_queue_begin_recording(kernport_queue* queue);
KERNPORT_FALLIBLE kernport_status kernport_queue_end_recording(kernport_queue* queue,
                                                               kernport_graph** out_graph);

/* Changes a launch for later replays. A NULL shape stays as it is. */
KERNPORT_FALLIBLE kernport_status kernport_graph_set_launch(kernport_graph* graph,
                                                            kernport_node node,
                                                            const kernport_launch_shape* shape,
                                                            const kernport_argument* arguments,
                                                            uint32_t count);

KERNPORT_FALLIBLE kernport_status kernport_queue_replay(kernport_queue* queue,
                                                        kernport_graph* graph);

/* The graph in Graphviz's DOT. Free the text with kernport_free. */
KERNPORT_FALLIBLE kernport_status kernport_graph_to_dot(kernport_graph* graph, char** out_text);

#endif
