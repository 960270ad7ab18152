if(WIN32)
  set(for_this_system driver/windows/code.cpp driver/windows/conventions.cpp
                      driver/windows/machine.cpp driver/windows/memory.cpp)
else()
  set(for_this_system driver/linux/code.cpp driver/linux/conventions.cpp driver/linux/elf.cpp
                      driver/linux/machine.cpp driver/linux/memory.cpp extensions/global.cpp)
endif()

kernport_add_plugin(cpu
  SOURCES plugin.cpp device.cpp compiler.cpp dialect.cpp buffer.cpp module.cpp kernel.cpp queue.cpp
          extensions/borrow.cpp extensions/cooperative.cpp extensions/fill.cpp
          extensions/free_memory.cpp extensions/host_call.cpp
          extensions/link.cpp extensions/managed.cpp extensions/native.cpp extensions/occupancy.cpp
          extensions/pinned.cpp extensions/priority.cpp extensions/strided_copy.cpp
          extensions/timing.cpp
          driver/instructions.cpp driver/memory.cpp driver/toolchain.cpp driver/x86.cpp
          driver/counter.cpp driver/team.cpp driver/timeline.cpp driver/transfer.cpp
          driver/turnstile.cpp ${for_this_system}
  LIBRARIES Threads::Threads)

add_subdirectory(dnn)
kernport_add_blas(cpu blas/openblas.cpp)
