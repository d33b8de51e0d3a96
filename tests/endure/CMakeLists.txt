# Only the rules of `./dev endure`. The run itself is long, and is not a test.
add_test(NAME endure/verdict COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_verdict.py)
set_tests_properties(endure/verdict PROPERTIES
                     ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/bench/endure)
