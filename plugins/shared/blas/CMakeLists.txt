# kernport_add_blas(PLUGIN source...) gives a plugin its "blas/1". No vendor's header is needed.
function(kernport_add_blas plugin)
  target_sources(kernport_plugin_${plugin} PRIVATE ${ARGN})
  target_include_directories(kernport_plugin_${plugin} PRIVATE
                             ${PROJECT_SOURCE_DIR}/plugins ${PROJECT_SOURCE_DIR}/libs/blas/include)
endfunction()
