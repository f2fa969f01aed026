/* The names and types of variables. */
#include "readable.h"

#include <ctype.h>

/* What OpenCL C keeps for itself, and the functions that a kernel's text may call. Digits may
 * follow each. */
static const char reserved[] =
    "bool char uchar short ushort int uint long ulong half float double quad size_t ptrdiff_t "
    "intptr_t uintptr_t event_t sampler_t queue_t ndrange_t global local constant private generic "
    "kernel pipe uniform restrict complex imaginary read_only write_only read_write vec_step "
    "typeof "
    "barrier mem_fence fabs copysign floor ceil trunc rint round fmin fmax fma pown all any clz "
    "popcount min max select upsample mul_hi";

static bool is_reserved(const char *name) {
  size_t stem = strlen(name), capitals = 0;
  while (stem && isdigit((unsigned char)name[stem - 1]))
    stem--;
  for (const char *at = name; *at; at++)
    capitals += !islower((unsigned char)*at);
  /* emit/ numbers its own variables after these letters. */
  bool numbered = stem == 1 && name[1] && strchr("apsw", name[0]);
  return numbered || (capitals == strlen(name) && capitals > 2) ||
         list_has(split(reserved, " "), format("%.*s", (int)stem, name)) ||
         starts_with_one_of(name, WORDS("cs_", "CS_", "cl_", "get_", "as_", "convert_", "atomic_",
                                        "memory_", "image", "cuda_"));
}

const char *unique_name(Readable *r, const char *wish) {
  static const char identifier[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  wish += strspn(wish, "_0123456789");
  bool usable = *wish && !wish[strspn(wish, identifier)];
  if (usable && is_reserved(wish))
    wish = format("my_%s", wish);
  const char *name = usable ? wish : format("t%u", ++r->temporaries);
  for (unsigned number = 2; list_has(r->names, name); number++)
    name = usable ? format("%s_%u", wish, number) : format("t%u", ++r->temporaries);
  list_add(&r->names, name);
  return name;
}

const char *source_name(LLVMValueRef value) {
  const char *name = LLVMIsAGlobalValue(value) ? display_name(value) : name_of(value);
  if (LLVMIsAGlobalValue(value) && strrchr(name, ':'))
    name = strrchr(name, ':') + 1;
  return format("%.*s", (int)strcspn(name, "."), name);
}

static bool is_signed_operation(LLVMValueRef value) {
  switch (opcode_of(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
    return LLVMIsAInstruction(value) && LLVMGetNSW(value);
  case LLVMICmp:
    return LLVMGetICmpPredicate(value) >= LLVMIntSGT;
  case LLVMSDiv:
  case LLVMSRem:
  case LLVMAShr:
  case LLVMSExt:
  case LLVMSIToFP:
  case LLVMFPToSI:
    return true;
  default:
    return false;
  }
}

bool is_used_as_signed(LLVMValueRef value) {
  unsigned bits = integer_bits(LLVMTypeOf(value));
  if ((bits != 32 && bits != 64) || LLVMIsAConstant(value))
    return false;
  FOR_USES (use, value)
    if (is_signed_operation(LLVMGetUser(use)))
      return true;
  return is_signed_operation(value);
}

Local *local_of(Readable *r, LLVMValueRef value, unsigned part) {
  Local *locals = map_get(&r->locals, value);
  if (locals)
    return locals + part;
  unsigned count = shape_of_value(&r->e, value).count;
  map_put(&r->locals, value, locals = NEW(Local, count));
  for (unsigned i = 0; i < count; i++)
    list_add(&locals[i].values, value);
  locals->is_signed = is_used_as_signed(value) && !LLVMIsAAtomicCmpXchgInst(value);
  return locals + part;
}

const char *type_of_local(Readable *r, LLVMValueRef value, unsigned part, bool is_signed) {
  Spaces spaces = spaces_of(r->kernel, value);
  if (is_typed_pointer(r, value))
    return format("%s %s%s *", space_name(spaces), is_only_read(value) ? "const " : "",
                  element_of(r, value)->name);
  const char *type = c_type(shape_of_value(&r->e, value).parts[part], spaces);
  return format("%s%s", type + is_signed, ends_with(type, "*") ? "" : " ");
}

Local *use_local(Readable *r, LLVMValueRef value, unsigned part) {
  Local *local = local_of(r, value, part);
  if (!local->name) {
    const char *wish = "";
    for (size_t i = 0; i < local->values.count && !*wish; i++)
      wish = source_name(local->values.items[i]);
    local->name = unique_name(r, wish);
    local->type = type_of_local(r, value, part, local->is_signed);
  }
  list_add(&r->named, local);
  return local;
}
