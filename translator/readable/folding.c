/* Which values need no variable, and which can share one. A folded value is worked out where its
 * user's statement stands, so that is where its operands count as used. */
#include "readable.h"

/* Instructions in one statement. */
enum { MOST_FOLDED = 16 };

bool is_expression(Readable *r, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || shape_of_value(&r->e, value).count != 1)
    return false;
  switch (opcode_of(value)) {
  case LLVMLoad:
    return is_typed_access(r, value);
  case LLVMCall:
    return is_pure_call(value) && (!builtin_of(value) || builtin_of(value)->pattern);
  case LLVMBitCast:
    return shape_of_value(&r->e, LLVMGetOperand(value, 0)).count == 1;
  case LLVMGetElementPtr:
  case LLVMSelect:
  case LLVMFNeg:
  case LLVMFreeze:
  case LLVMExtractValue:
    return true;
  default:
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsACmpInst(value);
  }
}

/* Is it as short to write again as to name? */
static bool is_cheap(Readable *r, LLVMValueRef value) {
  if (!is_expression(r, value) || *source_name(value))
    return false;
  if (callee_of(value))
    return starts_with(name_of(callee_of(value)), SPECIAL_REGISTER);
  LLVMOpcode opcode = opcode_of(value);
  return opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMAddrSpaceCast ||
         (opcode == LLVMGetElementPtr && is_typed_pointer(r, value));
}

static bool may_write(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction))
    return LLVMGetVolatile(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
  if (LLVMIsACallInst(instruction))
    return !is_pure_call(instruction);
  return LLVMIsAStoreInst(instruction) || LLVMIsAFenceInst(instruction) ||
         LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
}

/* The statement that a value is worked out in. */
typedef struct {
  LLVMBasicBlockRef block;
  unsigned writes; /* between it and its block's end, itself included */
  unsigned size;
} Host;

/* C fuses whatever product it finds in a sum. */
static bool would_fuse_wrongly(const Readable *r, LLVMValueRef value, LLVMValueRef user) {
  LLVMOpcode opcode = opcode_of(user);
  return opcode_of(value) == LLVMFMul &&
         (opcode == LLVMFNeg || opcode == LLVMFreeze ||
          ((opcode == LLVMFAdd || opcode == LLVMFSub) && !may_fuse(&r->e, user)));
}

/* That of its only use, or NULL. */
static Host *only_host(const Readable *r, LLVMValueRef value, const Map *hosts, Host *at_end) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  if (!use || LLVMGetNextUse(use))
    return NULL;
  LLVMValueRef user = LLVMGetUser(use);
  if (LLVMIsASwitchInst(user) || would_fuse_wrongly(r, value, user))
    return NULL;
  for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
    if (LLVMGetIncomingValue(user, i) == value)
      return LLVMGetIncomingBlock(user, i) == at_end->block ? at_end : NULL;
  Host *host = map_get(hosts, user);
  return host && host->block == at_end->block ? host : NULL;
}

static void fold_block(Readable *r, LLVMBasicBlockRef block, Map *hosts) {
  Host at_end = {.block = block};
  unsigned writes = 0;
  for (LLVMValueRef value = LLVMGetLastInstruction(block); value && !LLVMIsAPHINode(value);
       value = LLVMGetPreviousInstruction(value)) {
    Host *host = is_expression(r, value) && !*source_name(value)
                     ? only_host(r, value, hosts, &at_end)
                     : NULL;
    if (host && (host->size >= MOST_FOLDED || (LLVMIsALoadInst(value) && host->writes != writes)))
      host = NULL;
    writes += may_write(value);
    if (host || is_cheap(r, value) || is_array(value)) {
      map_put(&r->folded, value, r);
    } else {
      host = NEW(Host, 1);
      *host = (Host){block, writes, 0};
    }
    if (host)
      host->size += !LLVMIsACastInst(value);
    if (host == &at_end)
      host = memcpy(NEW(Host, 1), host, sizeof *host);
    if (host)
      map_put(hosts, value, host);
  }
}

void choose_folded(Readable *r) {
  Map hosts = {0};
  for (size_t i = 0; i < r->function->blocks.count; i++) {
    const Block *block = r->function->blocks.items[i];
    fold_block(r, block->ir, &hosts);
    uintptr_t position = 1;
    FOR_BLOCK (instruction, block->ir)
      map_put(&r->positions, instruction,
              (void *)(LLVMIsAPHINode(instruction) ? position : ++position));
  }
}

typedef struct {
  const Block *block;
  uintptr_t position;
} Point;

typedef struct {
  List uses; /* Points */
  Map live_in;
  bool walked;
} Life;

static Life *life_of(Map *lives, LLVMValueRef value) {
  if (!map_get(lives, value))
    map_put(lives, value, NEW(Life, 1));
  return map_get(lives, value);
}

static void note_use(const Readable *r, Map *lives, LLVMValueRef value, Point point) {
  if (map_get(&r->folded, value)) {
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      note_use(r, lives, LLVMGetOperand(value, i), point);
  } else if (LLVMIsAInstruction(value) || LLVMIsAArgument(value)) {
    list_add(&life_of(lives, value)->uses, memcpy(NEW(Point, 1), &point, sizeof point));
  }
}

static Point definition_of(const Readable *r, LLVMValueRef value) {
  if (LLVMIsAArgument(value))
    return (Point){r->function->blocks.items[0], 0};
  return (Point){block_of(r->kernel, LLVMGetInstructionParent(value)),
                 (uintptr_t)map_get(&r->positions, value)};
}

static void find_live_blocks(Life *life, const Block *home) {
  List pending = {0};
  for (size_t i = 0; !life->walked && i < life->uses.count; i++)
    list_add(&pending, ((Point *)life->uses.items[i])->block);
  life->walked = true;
  while (pending.count) {
    Block *block = pending.items[--pending.count];
    if (block != home && !map_get(&life->live_in, block)) {
      map_put(&life->live_in, block, block);
      list_extend(&pending, block->node.previous);
    }
  }
}

static bool outlives(const Readable *r, Map *lives, LLVMValueRef value, Point point) {
  Life *life = life_of(lives, value);
  Point start = definition_of(r, value);
  find_live_blocks(life, start.block);
  if (start.block == point.block && start.position >= point.position)
    return start.position == point.position;
  if (start.block != point.block && !map_get(&life->live_in, point.block))
    return false;
  for (size_t i = 0; i < point.block->node.next.count; i++)
    if (map_get(&life->live_in, point.block->node.next.items[i]))
      return true;
  for (size_t i = 0; i < life->uses.count; i++) {
    const Point *use = life->uses.items[i];
    if (use->block == point.block && use->position > point.position)
      return true;
  }
  return false;
}

static void try_to_share(Readable *r, Map *lives, LLVMValueRef phi, LLVMValueRef value) {
  if (map_get(&r->folded, value) || shape_of_value(&r->e, phi).count != 1 ||
      !(LLVMIsAPHINode(value) || is_expression(r, value)) ||
      !equal(type_of_local(r, phi, 0, false), type_of_local(r, value, 0, false)) ||
      (*source_name(value) && *source_name(phi) && !equal(source_name(value), source_name(phi))))
    return;
  Local *into = local_of(r, phi, 0), *from = local_of(r, value, 0);
  for (size_t i = 0; i < into->values.count; i++)
    for (size_t k = 0; k < from->values.count; k++) {
      LLVMValueRef a = into->values.items[i], b = from->values.items[k];
      if (outlives(r, lives, a, definition_of(r, b)) || outlives(r, lives, b, definition_of(r, a)))
        return;
    }
  into->is_signed |= from->is_signed;
  for (size_t k = 0; k < from->values.count; k++) {
    list_add(&into->values, from->values.items[k]);
    map_put(&r->locals, from->values.items[k], into);
  }
}

void share_variables(Readable *r) {
  Map lives = {0};
  const List *all = &r->kernel->instructions;
  for (size_t i = 0; i < all->count; i++) {
    LLVMValueRef user = all->items[i];
    for (int k = 0; !map_get(&r->folded, user) && k < LLVMGetNumOperands(user); k++) {
      Point point = LLVMIsAPHINode(user)
                        ? (Point){block_of(r->kernel, LLVMGetIncomingBlock(user, k)), UINTPTR_MAX}
                        : definition_of(r, user);
      if (point.block)
        note_use(r, &lives, LLVMGetOperand(user, k), point);
    }
  }
  for (size_t i = 0; i < all->count; i++)
    for (unsigned k = 0; LLVMIsAPHINode(all->items[i]) && k < LLVMCountIncoming(all->items[i]); k++)
      if (block_of(r->kernel, LLVMGetIncomingBlock(all->items[i], k)))
        try_to_share(r, &lives, all->items[i], LLVMGetIncomingValue(all->items[i], k));
}
