# shellcheck shell=bash disable=SC2154  # `root` is setup.sh's
# AMD's real runtimes, compilers and headers for tests/hip/rocm, and the plugin for HIP's NVIDIA
# platform.

# hip_headers RELEASE TRITON_VERSION: no package here has AMD's later headers but Triton's wheels.
hip_headers() {
  local directory=$root/build/environments/hip-headers-$1
  local include=triton/backends/amd/include
  if [[ ! -d $directory/$include ]]; then
    say "fetching the headers of ROCm $1, from PyPI's triton $2"
    python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: \
      --platform manylinux_2_28_x86_64 --python-version 3.11 --dest "$directory" "triton==$2" \
      </dev/null >&2 || stop "pip could not download triton $2"
    unzip -q -o "$directory"/triton-*.whl "$include/hip/*" -d "$directory"
    rm -- "$directory"/triton-*.whl
  fi
  export "KERNPORT_TEST_HIP_HEADERS_$1=$directory/$include"
}

prepare_hip() {
  install_missing libamdhip64-dev rocm-device-libs llvm-15 python3-pip unzip
  export KERNPORT_TEST_ROCM_5=/usr KERNPORT_TEST_HIP_HEADERS_5=/usr/include
  hip_headers 6 3.3.1
  hip_headers 7 3.9.0

  local rocm=$root/build/environments/rocm-6
  conda_environment "$rocm" hip-runtime-amd=6.3.3 || return 0
  export KERNPORT_TEST_ROCM_6=$rocm
}

# It runs only on an NVIDIA GPU, but must keep building.
check_hip() {
  if [[ -d $root/build/tests/hip/nvidia/CMakeFiles/kernport_plugin_hip_nvidia.dir ]]; then
    build "$root/build" kernport_plugin_hip_nvidia
  else
    say "skipped: the hip plugin for HIP's NVIDIA platform, which needs the toolkit of CUDA 13"
  fi
}
