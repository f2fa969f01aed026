texture_RUNS += references@portable textures@portable surfaces@oclgrind textures@oclgrind
