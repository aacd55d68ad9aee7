# The program under test, a script so that no compiler is needed:
# Euler steps of y' = -y/RATE, in fixed point with DIGITS places.
string(REPEAT 0 ${DIGITS} zeros)
set(y 1${zeros})
file(WRITE ${OUTPUT} "")
foreach(step RANGE 1 4)
  math(EXPR y "${y} - ${y} / ${RATE}")
  file(APPEND ${OUTPUT} "step ${step}: y=0.${y}\n")
endforeach()
