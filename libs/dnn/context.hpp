// A context: it chooses an algorithm for each task once, and lends it the workspace.
#pragma once

#include <atomic>
#include <kernport/launcher.hpp>
#include <map>
#include <mutex>
#include <unordered_map>

#include "search.hpp"

struct kernport_dnn {
  using Work = kernport::dnn::Work;
  using Choice = kernport::dnn::Choice;

  // Makes the work ready to submit, or gives its first error.
  kernport::Result<Choice> choose(Work& work);
  kernport::Result<> submit(const Work& work, const Choice& choice);
  kernport::Result<> run(Work& work);

  std::atomic<std::uint32_t> references = 1;
  kernport::Device device;
  kernport::Queue queue;
  kernport::Queue errands;  // for questions and searches, since `queue` may be recording
  kernport_dnn_options options{};
  kernport::Result<kernport_dnn_library> library;

  std::mutex mutex;                                 // for all below
  std::unordered_map<std::string, Choice> choices;  // by the bytes of a task
  std::string key;                                  // kept, so that a look-up allocates nothing
  Choice last_convolution{};
  kernport::Buffer workspace;
  std::uint64_t workspace_bytes = 0;
  std::map<std::pair<kernport_type, kernport_type>, kernport::Launcher> launchers;  // by x and y
};

namespace kernport::dnn {

// A reference to a function that fills in a call's work. It spares each call a template.
class Describe {
 public:
  template <class Function>
  Describe(const Function& function)
      : function_(&function), call_([](const void* erased, Work& work) {
          (*static_cast<const Function*>(erased))(work);
        }) {}

  void operator()(Work& work) const { call_(function_, work); }

 private:
  const void* function_;
  void (*call_)(const void*, Work&);
};

// All of a C function whose work is one task.
[[nodiscard]] kernport_status perform(kernport_dnn* context, kernport_dnn_operation operation,
                                      Describe describe);

}  // namespace kernport::dnn
