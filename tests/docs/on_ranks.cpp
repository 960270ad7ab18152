// The fragment of mpi.md, as a program for mpirun.
#include <cstdio>

#include "blocks.hpp"
#include "mpi/c-and-cpp.cpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const kernport::Result<> result =
      kernport::Program::parse(docs::block("README/kernport.kern")).and_then(diffuse_on_all_ranks);
  if (!result) std::puts(result.error().message.c_str());
  MPI_Finalize();
  return result ? 0 : 1;
}
