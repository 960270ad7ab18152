// cuDNN 9's functions, found at run time.
#pragma once

#include <cudnn.h>

#include <kernport/sdk/library.hpp>

namespace kernport::cuda::dnn {

struct Cudnn : sdk::Symbols {
  KERNPORT_SYMBOL(cudnnGetProperty);
  KERNPORT_SYMBOL(cudnnGetErrorString);
  KERNPORT_SYMBOL(cudnnGetLastErrorString);
  KERNPORT_SYMBOL(cudnnCreate);
  KERNPORT_SYMBOL(cudnnDestroy);
  KERNPORT_SYMBOL(cudnnSetStream);

  KERNPORT_SYMBOL(cudnnCreateTensorDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyTensorDescriptor);
  KERNPORT_SYMBOL(cudnnSetTensorNdDescriptor);
  KERNPORT_SYMBOL(cudnnAddTensor);
  KERNPORT_SYMBOL(cudnnCreateReduceTensorDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyReduceTensorDescriptor);
  KERNPORT_SYMBOL(cudnnSetReduceTensorDescriptor);
  KERNPORT_SYMBOL(cudnnGetReductionWorkspaceSize);
  KERNPORT_SYMBOL(cudnnReduceTensor);

  KERNPORT_SYMBOL(cudnnCreateActivationDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyActivationDescriptor);
  KERNPORT_SYMBOL(cudnnSetActivationDescriptor);
  KERNPORT_SYMBOL(cudnnActivationForward);
  KERNPORT_SYMBOL(cudnnActivationBackward);
  KERNPORT_SYMBOL(cudnnSoftmaxForward);
  KERNPORT_SYMBOL(cudnnSoftmaxBackward);
  KERNPORT_SYMBOL(cudnnCreatePoolingDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyPoolingDescriptor);
  KERNPORT_SYMBOL(cudnnSetPoolingNdDescriptor);
  KERNPORT_SYMBOL(cudnnPoolingForward);
  KERNPORT_SYMBOL(cudnnPoolingBackward);
  KERNPORT_SYMBOL(cudnnBatchNormalizationForwardInference);
  KERNPORT_SYMBOL(cudnnBatchNormalizationForwardTraining);
  KERNPORT_SYMBOL(cudnnBatchNormalizationBackward);

  KERNPORT_SYMBOL(cudnnCreateFilterDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyFilterDescriptor);
  KERNPORT_SYMBOL(cudnnSetFilterNdDescriptor);
  KERNPORT_SYMBOL(cudnnCreateConvolutionDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyConvolutionDescriptor);
  KERNPORT_SYMBOL(cudnnSetConvolutionNdDescriptor);
  KERNPORT_SYMBOL(cudnnSetConvolutionGroupCount);
  KERNPORT_SYMBOL(cudnnSetConvolutionMathType);
  KERNPORT_SYMBOL(cudnnGetConvolutionForwardAlgorithm_v7);
  KERNPORT_SYMBOL(cudnnGetConvolutionBackwardDataAlgorithm_v7);
  KERNPORT_SYMBOL(cudnnGetConvolutionBackwardFilterAlgorithm_v7);
  KERNPORT_SYMBOL(cudnnGetConvolutionForwardWorkspaceSize);
  KERNPORT_SYMBOL(cudnnGetConvolutionBackwardDataWorkspaceSize);
  KERNPORT_SYMBOL(cudnnGetConvolutionBackwardFilterWorkspaceSize);
  KERNPORT_SYMBOL(cudnnConvolutionForward);
  KERNPORT_SYMBOL(cudnnConvolutionBiasActivationForward);
  KERNPORT_SYMBOL(cudnnConvolutionBackwardData);
  KERNPORT_SYMBOL(cudnnConvolutionBackwardFilter);

  KERNPORT_SYMBOL(cudnnCreateDropoutDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyDropoutDescriptor);
  KERNPORT_SYMBOL(cudnnSetDropoutDescriptor);
  KERNPORT_SYMBOL(cudnnCreateRNNDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyRNNDescriptor);
  KERNPORT_SYMBOL(cudnnSetRNNDescriptor_v8);
  KERNPORT_SYMBOL(cudnnCreateRNNDataDescriptor);
  KERNPORT_SYMBOL(cudnnDestroyRNNDataDescriptor);
  KERNPORT_SYMBOL(cudnnSetRNNDataDescriptor);
  KERNPORT_SYMBOL(cudnnGetRNNWeightSpaceSize);
  KERNPORT_SYMBOL(cudnnGetRNNWeightParams);
  KERNPORT_SYMBOL(cudnnGetRNNTempSpaceSizes);
  KERNPORT_SYMBOL(cudnnRNNForward);
  KERNPORT_SYMBOL(cudnnRNNBackwardData_v8);
  KERNPORT_SYMBOL(cudnnRNNBackwardWeights_v8);

  KERNPORT_SYMBOL(cudnnCreateSpatialTransformerDescriptor);
  KERNPORT_SYMBOL(cudnnDestroySpatialTransformerDescriptor);
  KERNPORT_SYMBOL(cudnnSetSpatialTransformerNdDescriptor);
  KERNPORT_SYMBOL(cudnnSpatialTfGridGeneratorForward);
  KERNPORT_SYMBOL(cudnnSpatialTfGridGeneratorBackward);
  KERNPORT_SYMBOL(cudnnSpatialTfSamplerForward);
  KERNPORT_SYMBOL(cudnnSpatialTfSamplerBackward);

  // `action` completes "cuDNN could not ...".
  [[nodiscard]] Result<> check(const char* action, cudnnStatus_t code) const;
  [[nodiscard]] std::string name() const;
};

[[nodiscard]] inline bool is_unsupported(cudnnStatus_t code) {
  return CUDNN_STATUS_CATEGORY(code) == CUDNN_STATUS_NOT_SUPPORTED;
}

// Finds and loads it, the first time.
[[nodiscard]] const Result<Cudnn>& open_cudnn();

}  // namespace kernport::cuda::dnn
