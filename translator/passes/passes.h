/* The passes over a whole module, in the order that main.c runs them. */
#ifndef CUDASHIM_TRANSLATOR_PASSES_H
#define CUDASHIM_TRANSLATOR_PASSES_H

#include "translator/ir/call_graph.h"

/* grid.sync() and grid.is_valid(), as the headers write them. */
#define GRID_SYNC "__cs_grid_sync"
#define GRID_QUESTION "__cs_grid_is_cooperative"

LLVMModuleRef load_and_link(const List *paths);
Text linked_text(LLVMModuleRef module);
void lower_launches(LLVMModuleRef module);
void recover_pointers(LLVMModuleRef module);
/* Defines the functions of NVIDIA's libdevice and device runtime that the module calls. */
void link_libraries(LLVMModuleRef module);
void match_calls(LLVMModuleRef module);
void intrinsics_to_assembly(LLVMModuleRef module);
void widen_booleans(LLVMModuleRef module);
void prepare(LLVMModuleRef module);
void lower_nvvm(LLVMModuleRef module);
void inline_calls(LLVMModuleRef module);
void resolve_indirect_calls(LLVMModuleRef module);
void make_nested_twins(LLVMModuleRef module);
void optimise(LLVMModuleRef module);
void answer_known_spaces(LLVMModuleRef module);
void make_cooperative_twins(LLVMModuleRef module);
void withdraw_unsupported_kernels(LLVMModuleRef module);
void add_exchanges(LLVMModuleRef module);
void share_local_arrays(LLVMModuleRef module);
void meet_large_alignments(LLVMModuleRef module);
void split_at_grid_syncs(LLVMModuleRef module);
void lift_member_pointers(LLVMModuleRef module);
void legalise(LLVMModuleRef module);
void copy_by_value_parameters(LLVMModuleRef module);

/* So that neighbouring loads from shared memory can merge. */
void align_shared_arrays(LLVMModuleRef module);
/* Set for readable text, in which nothing should be merged or moved. */
extern bool keeps_source_form;
const char *first_simplifications(void);
/* Runs a pipeline of LLVM's own passes, written as for `opt`. */
void run_llvm_passes(LLVMModuleRef module, const char *pipeline);

#endif
