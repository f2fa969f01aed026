// symbols.cu, with relocatable device code.
#include "symbols.cu" // NOLINT(bugprone-suspicious-include)
