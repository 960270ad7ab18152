kernport_add_test(codegen_test
  SOURCES print_test.cpp schedule_test.cpp stores_test.cpp
  LIBRARIES kernport_generator kernport_language kernport_ir)

kernport_add_test(codegen_golden_test SOURCES golden_test.cpp LIBRARIES kernport_test_support)
set_tests_properties(codegen_golden_test PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
