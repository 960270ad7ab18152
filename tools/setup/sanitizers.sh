# shellcheck shell=bash disable=SC2154  # setup.sh sets root
# The builds with sanitizers, and their tests.

# Sanitizers see only host code. The suites that reach the OpenCL plugin's get PoCL; the others
# would spend most of their time in its compiler, so they get no OpenCL driver. Two that need no
# driver fill the other core meanwhile.
with_opencl='^(plugins_|command_|conformance_test|language_|runtime_)'
# These judge builds, or load libkernport into programs that have no sanitizer.
never_sanitized='^(abi|docs|install|python)_|oclgrind'

# What CI has time for: the suites that reach most host code, and none of UBSan's checks of every
# pointer, which are a third of the time to compile. tools/release/sanitizers.sh has all of both.
memory_build=$root/build/sanitize
memory_targets=(
  api_test blas_test checkpoint_api_test codegen_test conformance_test dnn_test faults_test
  grid_schedules_test grid_test hip_test kernels_fused_test kernels_grids_test kernels_random_test
  kernport_command language_tests level_zero_test plugins_fresh_test plugins_test runtime_test
  runtime_work_test split_test
)
memory_options=(-DKERNPORT_SANITIZE_TESTS=OFF "-DKERNPORT_SANITIZE_EXCEPT=null,alignment,vptr")
memory_tests="^($(printf '%s|' "${memory_targets[@]}")command_test|features_(arrays|boundaries|differences|groups|programs|sampling|statements|values)_test)$"

# build_sanitized DIRECTORY 'TARGET...' SANITIZERS [CMAKE_OPTION...]
build_sanitized() {
  build "$1" "$2" -DKERNPORT_TESTS=ON -DKERNPORT_SANITIZE="$3" "${@:4}" \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_{C,CXX}_FLAGS_DEBUG="-g1 -D_GLIBCXX_ASSERTIONS"
}

build_for_memory() {
  build_sanitized "$memory_build" "${memory_targets[*]}" address,undefined "${memory_options[@]}"
}

check_memory() {
  build_for_memory
  local -x ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1
  local -x LSAN_OPTIONS="suppressions='$root/tools/setup/driver_leaks.txt':print_suppressions=0"
  # GCC 12's leak check misreads a plugin's thread-local block at certain addresses, and crashes.
  LSAN_OPTIONS+=:intercept_tls_get_addr=0

  run_tests_at_fixed_addresses "$memory_build" --tests-regex "$with_opencl" \
    --exclude-regex "$never_sanitized"
  mkdir -p "$memory_build/no-drivers"
  KERNPORT_REQUIRE_BACKENDS=cpu OCL_ICD_VENDORS=$memory_build/no-drivers \
    run_tests_at_fixed_addresses "$memory_build" --tests-regex "$memory_tests" \
    --exclude-regex "$with_opencl|$never_sanitized"
}

# Only core, the cpu plugin and one test are built. Drivers lock in ways that TSan cannot see.
build_for_threads() { build_sanitized "$root/build/threads" threads_test thread; }

check_threads() {
  build_for_threads
  TSAN_OPTIONS=halt_on_error=1:second_deadlock_stack=1 GTEST_FILTER='*/cpu' \
    run_tests_at_fixed_addresses "$root/build/threads" --tests-regex '^threads_test$'
}
