faults_RUNS += layout@portable polling@portable
