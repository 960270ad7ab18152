kernport_add_test(language_tests
  SOURCES errors_test.cpp expressions_test.cpp inspect.cpp programs_test.cpp text_test.cpp
  LIBRARIES kernport_test_reference)
