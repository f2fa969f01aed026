faults_RUNS += handles@portable layout@portable polling@portable
faults/symbols_linked_FLAGS := -rdc=true
