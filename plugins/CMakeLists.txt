add_subdirectory(shared/blas)
add_subdirectory(shared/cuda_family)
add_subdirectory(shared/opencl_c)

# A plugin whose vendor's headers are missing says so, and makes no target.
set(built_plugins "")
foreach(plugin IN LISTS KERNPORT_PLUGINS)
  if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${plugin}/plugin.cpp)
    message(FATAL_ERROR "kernport: KERNPORT_PLUGINS has '${plugin}', which is no folder of plugins/")
  endif()
  add_subdirectory(${plugin})
  if(TARGET kernport_plugin_${plugin})
    list(APPEND built_plugins kernport_plugin_${plugin})
  endif()
endforeach()
set(built_plugins ${built_plugins} PARENT_SCOPE)

# Nothing links a plugin, so programs that need them depend on this.
add_custom_target(kernport_plugins)
add_dependencies(kernport_plugins kernport_sdk ${built_plugins})
