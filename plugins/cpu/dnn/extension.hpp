// "dnn/1", with oneDNN.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::cpu {

#ifdef KERNPORT_WITH_DNN
sdk::Extension dnn_extension();
#else
inline sdk::Extension dnn_extension() { return {}; }
#endif

}  // namespace kernport::cpu
