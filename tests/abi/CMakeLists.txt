set(KERNPORT_PLUGIN_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/resized)
kernport_add_plugin(resized SOURCES resized.c LIBRARIES ${CMAKE_DL_LIBS})

kernport_add_pytest(abi_test CC=${CMAKE_C_COMPILER} KERNPORT_LIBRARY=$<TARGET_FILE:kernport>
                    KERNPORT_BLAS_LIBRARY=$<TARGET_FILE:kernport_blas>
                    KERNPORT_DNN_LIBRARY=$<TARGET_FILE:kernport_dnn>
                    KERNPORT_LBM_LIBRARY=$<TARGET_FILE:kernport_lbm>
                    KERNPORT_PLUGIN_PATH=${KERNPORT_PLUGIN_OUTPUT_DIRECTORY})
