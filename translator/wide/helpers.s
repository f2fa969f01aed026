/* helpers.cl as LLVM IR. The build says where to find it. */
  .section .rodata
  .balign 4
  .globl helper_bitcode, helper_bitcode_end
helper_bitcode:
  .incbin "helpers.bc"
helper_bitcode_end:
  .section .note.GNU-stack, "", %progbits
