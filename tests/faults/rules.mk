faults_RUNS += handles@portable layout@portable polling@portable
