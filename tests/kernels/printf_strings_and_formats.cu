// Checks that device printf keeps each line whole, with run-time strings and 64-bit formats, by
// reading its own output.
#include "../support/check.cuh"

#include <algorithm>
#include <string>
#include <unistd.h>

// Both sides have a `t` and a `label`.
#define LINE                                                                                       \
  "%02d <%s> <%-7s> <%.3s> %c %lld %#llx %+8.3f %.2e 9%%\n", t, t % 2 ? "odd" : "even",            \
      label + t % 4, label, 'a' + t % 26, -5000000000LL * t, 0xABC00000001ull + t, t * 0.125f,     \
      t * 1e40

constexpr int T = 40;

__global__ void speak(const char *label) {
  int t = threadIdx.x;
  printf(LINE);
}

int main() {
  const char text[] = "harbor";
  const char *label = text;
  char *d = upload(std::vector<char>(text, text + sizeof text));

  // The standard output is a file while the kernel runs.
  FILE *captured = tmpfile();
  int terminal = dup(STDOUT_FILENO);
  if (!captured || terminal < 0 || dup2(fileno(captured), STDOUT_FILENO) < 0)
    exit(1);
  speak<<<1, T>>>(d);
  cudaError_t launched = cudaGetLastError(), finished = cudaDeviceSynchronize();
  fflush(stdout);
  dup2(terminal, STDOUT_FILENO);
  CK(launched);
  CK(finished);

  std::vector<std::string> got;
  char line[256];
  CK(fseek(captured, 0, SEEK_SET));
  while (fgets(line, sizeof line, captured))
    got.push_back(line);
  fclose(captured);
  expect("lines", 0, got.size(), T);
  std::sort(got.begin(), got.end());
  for (int t = 0; t < T && t < int(got.size()); t++) {
    snprintf(line, sizeof line, LINE);
    if (got[t] != line)
      fail("got  %swant %s", got[t].c_str(), line);
  }
  return verdict();
}
