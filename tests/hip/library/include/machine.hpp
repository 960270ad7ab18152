// How a compiled kernel and the test runtime call each other. Kernels see these names too.
#pragma once

struct kp_triple {
  unsigned x, y, z;
};

// What the work item that is running sees of the GPU.
struct kp_machine {
  kp_triple item, group, group_size, group_count;
  void* dynamic_shared;

  // The group's memory for the module's `declaration`-th __shared__ variable.
  void* (*shared)(unsigned declaration, unsigned size);
  void (*barrier)();
  unsigned long long (*shuffle)(unsigned long long value, int lane, int width);
  void (*sleep)();

  // Four channels of 32 bits.
  void (*sample)(void* texture, const float* place, void* out_texel);
  // The place's x counts bytes.
  void (*paint)(void* surface, kp_triple place, const void* texel, unsigned size);
};

struct kp_parameter {
  unsigned offset, size;
  bool is_pointer;
};

// A module exports one as kp_kernel_NAME for each kernel, and its target as kp_architecture.
struct kp_kernel {
  void (*call)(kp_machine* machine, const char* arguments);
  unsigned most_items;
  unsigned argument_bytes;
  unsigned parameter_count;
  kp_parameter parameters[256];
};
