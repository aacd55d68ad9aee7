# Regression tests in the style of deal.II: run a program, then have whatever
# is named numdiff on PATH compare its output with the expected file.
cmake_minimum_required(VERSION 3.20)
project(decay NONE)
enable_testing()

find_program(NUMDIFF numdiff REQUIRED)

function(add_output_test name digits rate)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.output)
  add_test(NAME ${name}.run
    COMMAND ${CMAKE_COMMAND} -DDIGITS=${digits} -DRATE=${rate} -DOUTPUT=${output} -P ${CMAKE_CURRENT_SOURCE_DIR}/decay.cmake)
  add_test(NAME ${name}.diff
    COMMAND ${NUMDIFF} -a 1e-6 -r 1e-8 -s " \\t\\r\\n=,:;<>[](){}^" ${CMAKE_CURRENT_SOURCE_DIR}/expected/decay.output ${output})
  set_tests_properties(${name}.run PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(${name}.diff PROPERTIES FIXTURES_REQUIRED ${name})
endfunction()

# Fewer digits round differently, which is within tolerance.
add_output_test(rounding 9 7)

# Another rate is a real change, which must be caught.
add_output_test(regression 15 6)
set_tests_properties(regression.diff PROPERTIES WILL_FAIL TRUE)
