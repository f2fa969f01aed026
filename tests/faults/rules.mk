faults_RUNS += handles@portable layout@portable polling@portable
# These crash or hang in zink: see docs/drivers.md.
faults_RUNS := $(filter-out $(if $(filter zink,$(ON)),host),$(faults_RUNS))
faults/symbols_linked_FLAGS := -rdc=true
