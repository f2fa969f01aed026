/* Where the parts of cudashim are. They are found from the running program, so that the build tree
 * and an installed tree both work wherever they are moved. */
#ifndef TOOLS_COMMON_LAYOUT_H
#define TOOLS_COMMON_LAYOUT_H

#include <stdbool.h>

const char *tree_path(const char *name);
/* In the folder that is shaped like NVIDIA's toolkit. "" gives the folder itself. */
const char *toolkit_path(const char *name);

/* CUDASHIM_CLANG, or the clang of the LLVM that the translator was built with. */
const char *clang_program(void);

/* Whether the folder holds the headers of an installed NVIDIA toolkit. */
bool is_nvidia_include_folder(const char *folder);

#endif
