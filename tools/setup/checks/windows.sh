# shellcheck shell=bash disable=SC2154  # root and cores are setup.sh's
# Builds for Windows with MinGW, in build/windows, and runs the tests of that build under Wine.

windows_build=$root/build/windows
windows_needs=$root/build/environments/windows
windows_is_prepared=

# Debian's header-only libraries serve any system, once they lie apart from those of Linux.
gather_headers() {
  local prefix=$1 name
  local fmt=$prefix/fmt/share/cmake/fmt # as deep as in /usr, since it counts its way up
  mkdir -p -- "$prefix"/{include,share/cmake} "$fmt"
  for name in boost CL CLI fmt nlohmann tl xxhash.h; do
    ln -sfn "/usr/include/$name" "$prefix/include/$name"
  done
  cp -Rpu /usr/share/cmake/{CLI11,nlohmann_json,tl-expected} "$prefix/share/cmake"
  cp -pu /usr/lib/x86_64-linux-gnu/cmake/fmt/fmt-{config,config-version,targets}.cmake "$fmt"
}

build_googletest() {
  local prefix=$1 directory=$windows_needs/googletest
  [[ ! -f $prefix/lib/cmake/GTest/GTestConfig.cmake ]] || return 0
  say "building GoogleTest for Windows"
  cmake -S /usr/src/googletest -B "$directory" -G Ninja --toolchain "$root/cmake/mingw.cmake" \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_CXX_STANDARD=20 >/dev/null
  cmake --build "$directory" --parallel "$cores" --target install >/dev/null
}

prepare_windows() {
  if [[ $(uname -m) != x86_64 ]] || ! command -v dpkg-query >/dev/null; then
    skip "the Windows build, which needs Debian's packages for x86-64"
    return
  fi
  CONDA_SUBDIR=win-64 conda_environment "$windows_needs/png" --no-deps libpng=1.6 libzlib=1 ||
    return 0
  conda_environment "$windows_needs/cuda" --no-deps cuda-cudart-dev_linux-64=13 cuda-nvrtc-dev=13
  install_missing g++-mingw-w64-x86-64-posix googletest libz-mingw-w64-dev wine64 wine64-preloader
  gather_headers "$windows_needs/prefix"
  build_googletest "$windows_needs/prefix"
  windows_is_prepared=yes
}

windows_options=(
  --toolchain "$root/cmake/mingw.cmake"
  -DCMAKE_FIND_ROOT_PATH="$windows_needs/prefix;$windows_needs/png/Library"
  -DKERNPORT_CUDA_INCLUDE_DIR="$windows_needs/cuda/targets/x86_64-linux/include"
  -DPNG_LIBRARY="$windows_needs/png/Library/lib/libpng16.lib"
  -DCMAKE_CROSSCOMPILING_EMULATOR=/usr/lib/wine/wine64
  -DKERNPORT_TESTS=ON -DKERNPORT_WERROR=ON
  # -Og is the quickest to build, and xxHash cannot force its inlining there.
  -DCMAKE_BUILD_TYPE=Debug "-DCMAKE_"{C,CXX}"_FLAGS_DEBUG=-Og -DXXH_NO_INLINE_HINTS=1"
)

# with_wine COMMAND...: on a new Windows 10, which is gone afterwards.
with_wine() (
  WINEPREFIX=$(mktemp -d)
  export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
  trap '/usr/lib/wine/wineserver -k; /usr/lib/wine/wineserver -w; rm -rf -- "$WINEPREFIX"' EXIT
  # Started here, Wine's own processes hold no test's pipes open.
  {
    /usr/lib/wine/wineserver --persistent
    /usr/lib/wine/wine64 winecfg /v win10
  } </dev/null &>/dev/null || stop "Wine cannot start"
  "$@"
)

check_windows() {
  [[ $windows_is_prepared ]] || return 0
  say "Windows"
  # The tests of kernels are left out for their time.
  local tests=(api_test c_api_test codegen_test example_heat_c language_tests runtime_test
    runtime_work_test windows_test)
  build "$windows_build" "${tests[*]} host_cc kernport_command" "${windows_options[@]}"
  cp -u "$windows_needs"/png/Library/bin/*.dll "$windows_build/bin"
  KERNPORT_REQUIRE_BACKENDS=cpu,opencl KERNPORT_CC=Z:$windows_build/tests/bin/host_cc.exe \
    WINEPATH=Z:$windows_build/bin with_wine run_tests_at_fixed_addresses \
    "$windows_build" --tests-regex "^($(printf '%s|' "${tests[@]}")windows_command_test)$"
}

# Clang reads the targets that have code for Windows alone, with MinGW's headers.
tidy_windows() {
  [[ $windows_is_prepared ]] || return 0
  configure "$windows_build" "${windows_options[@]}" >/dev/null
  local library=/usr/lib/gcc/x86_64-w64-mingw32/12-posix/include/c++
  tidy "$windows_build" -extra-arg={-isystem"$library"{,/x86_64-w64-mingw32},-pedantic-errors} \
    '/kernport_(platform|terminal|plugin_cpu)\.dir/' '/tests/windows/'
}
