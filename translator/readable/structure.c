/* From blocks to nested statements. A block that one edge leads to stands in that edge's branch.
 * Any other follows the statement of the block that owns it (see nesting.c), and is reached by
 * falling out of that statement, by `break` or `continue`, or else by `goto`. */
#include "readable.h"

/* One value, a `case`, or two tests that are joined by `&&` or `||`. */
typedef struct Test {
  LLVMValueRef value, equals;
  Level level;
  const struct Test *first, *second;
  bool negates_second;
} Test;

typedef struct {
  const Test *test; /* the last has none */
  const Block *from, *to;
} Arm;

typedef struct {
  List arms;
  List owned;
  unsigned entries; /* forward edges */
  bool absorbed, in_branch;
} Place;

/* NULL stands for the kernel's end. */
typedef struct {
  const Block *follows;
  const Block *header, *after_loop; /* of the innermost loop, if there is one */
} Exits;

typedef struct {
  Readable *r;
  Place *places; /* by position */
} Builder;

static Place *place_of(const Builder *b, const Block *block) { return &b->places[block->position]; }
static bool is_header(const Block *block) { return block->loop && block->loop->header == block; }

static bool only_ends(const Block *block) {
  return !block->node.next.count && LLVMIsATerminatorInst(LLVMGetFirstInstruction(block->ir));
}

static const Test *new_test(Test test) { return memcpy(NEW(Test, 1), &test, sizeof test); }

static void add_arm(const Builder *b, const Block *from, const Block *to, const Test *test) {
  List *arms = &place_of(b, from)->arms;
  for (size_t i = 0; i < arms->count; i++) {
    Arm *arm = arms->items[i];
    if (arm->to == to) {
      arm->test = new_test((Test){.level = EITHER, .first = arm->test, .second = test});
      return;
    }
  }
  Arm *arm = NEW(Arm, 1);
  *arm = (Arm){test, from, to};
  list_add(arms, arm);
  place_of(b, to)->entries += to->position > from->position;
}

static void find_arms(const Builder *b, const Block *block) {
  LLVMValueRef last = LLVMGetBasicBlockTerminator(block->ir);
  const List *next = &block->node.next;
  if (!next->count)
    return;
  bool is_switch = LLVMIsASwitchInst(last);
  const Block *otherwise = next->items[is_switch ? 0 : next->count - 1];
  for (unsigned i = 0; i < next->count; i++)
    if (next->items[i] != otherwise)
      add_arm(b, block, next->items[i],
              new_test(is_switch
                           ? (Test){.value = LLVMGetOperand(last, 0), .equals = case_value(last, i)}
                           : (Test){.value = LLVMGetCondition(last)}));
  add_arm(b, block, otherwise, NULL);
}

static bool only_tests(const Builder *b, const Block *block) {
  FOR_BLOCK (instruction, block->ir)
    if (!LLVMIsATerminatorInst(instruction) && !map_get(&b->r->folded, instruction))
      return false;
  return place_of(b, block)->arms.count == 2 && place_of(b, block)->entries == 1;
}

static bool lead_alike(const Arm *a, const Arm *b) {
  if (a->to != b->to)
    return false;
  FOR_PHIS (phi, a->to->ir)
    if (incoming_value(phi, a->from->ir) != incoming_value(phi, b->from->ir))
      return false;
  return true;
}

/* Takes a following block that only tests into this one's condition, if they share a way out. */
static bool absorb_test(const Builder *b, const Block *block) {
  Place *place = place_of(b, block);
  for (unsigned side = 0; place->arms.count == 2 && side < 2; side++) {
    Arm *into = place->arms.items[side], *other = place->arms.items[!side];
    Place *next = place_of(b, into->to);
    if (into->to->position <= block->position || into->to->loop != block->loop ||
        !only_tests(b, into->to))
      continue;
    for (unsigned shared = 0; shared < 2; shared++) {
      if (!lead_alike(other, next->arms.items[shared]))
        continue;
      Arm *first = place->arms.items[0];
      first->test = new_test((Test){.level = side ? EITHER : BOTH,
                                    .first = first->test,
                                    .second = ((Arm *)next->arms.items[0])->test,
                                    .negates_second = shared == side});
      into->from = ((Arm *)next->arms.items[!shared])->from;
      into->to = ((Arm *)next->arms.items[!shared])->to;
      place_of(b, other->to)->entries -= other->to->position > block->position;
      next->absorbed = true;
      return true;
    }
  }
  return false;
}

static Expression test_expression(Readable *r, const Test *test, bool negated) {
  if (test->first) {
    Expression first = test_expression(r, test->first, negated);
    return logical(first, (test->level == BOTH) != negated ? BOTH : EITHER,
                   test_expression(r, test->second, negated != test->negates_second));
  }
  if (!test->equals)
    return condition(r, test->value, negated);
  const char *subject = bracketed(value_expression(r, test->value, UNSIGNED), SHIFT);
  const char *equality = format(
      "%s %s %s", subject, negated ? "!=" : "==", value_expression(r, test->equals, UNSIGNED).text);
  if (integer_bits(LLVMTypeOf(test->value)) > 64)
    return (Expression){.text = format("%s(%s)", negated ? "any" : "all", equality)};
  return (Expression){.text = equality, .level = EQUALITY};
}

static void add_block(const Builder *b, List *into, const Block *block, Exits exits);

static void add_jump(const Builder *b, List *into, const Block *to, Exits exits) {
  to = to && only_ends(to) ? NULL : to;
  if (to && place_of(b, to)->in_branch && to != exits.header) {
    add_block(b, into, to, exits);
    return;
  }
  if (to == exits.follows)
    return;
  const char *text = exits.header && to == exits.header       ? "continue;"
                     : exits.header && to == exits.after_loop ? "break;"
                     : to                                     ? format("goto L%zu;", to->position)
                     : b->r->framed                           ? "{ CS_EXIT }"
                                                              : "return;";
  if (starts_with(text, "goto"))
    map_put(&b->r->labelled, to, b->r);
  list_add(into, new_statement(b->r, JUMP, text));
}

static Statement *last_of(const List *statements) {
  return statements->count ? statements->items[statements->count - 1] : NULL;
}

static bool ends_in_jump(const List *statements) {
  return statements->count && last_of(statements)->kind == JUMP;
}

static Statement *lone_assignment(const List *statements) {
  return statements->count == 1 && last_of(statements)->kind == ASSIGNMENT ? last_of(statements)
                                                                           : NULL;
}

static void add_if(List *into, Statement *test) {
  Statement *yes = lone_assignment(&test->body), *no = lone_assignment(&test->otherwise);
  if (yes && no && yes->target == no->target && !strchr(test->text, '?') &&
      !strchr(yes->text, '?') &&
      is_one_of(yes->target->type, WORDS("float ", "double ", "bool ", "int ", "uint "))) {
    yes->text = format("%s ? %s : %s", test->text, yes->text, no->text);
    yes->update = NULL;
    list_extend(&yes->named, test->named);
    list_extend(&yes->named, no->named);
    list_add(into, yes);
    return;
  }
  if (!test->body.count || (ends_in_jump(&test->otherwise) &&
                            (!ends_in_jump(&test->body) || test->otherwise.count == 1))) {
    Statement was = *test;
    test->text = was.opposite, test->opposite = was.text;
    test->body = was.otherwise, test->otherwise = was.body;
  }
  if (test->body.count)
    list_add(into, test);
  if (ends_in_jump(&test->body)) {
    list_extend(into, test->otherwise);
    test->otherwise = (List){0};
  }
}

static void add_arms(const Builder *b, List *into, const List *arms, size_t first, Exits exits) {
  const Arm *arm = arms->items[first];
  Statement *test = NULL;
  if (arm->test) {
    b->r->e.instruction = LLVMGetBasicBlockTerminator(arm->from->ir);
    const char *opposite = test_expression(b->r, arm->test, true).text;
    test = new_statement(b->r, IF, test_expression(b->r, arm->test, false).text);
    test->opposite = opposite;
  }
  List *taken = test ? &test->body : into;
  add_phi_moves(b->r, taken, arm->from, arm->to);
  if (arm->to->position <= arm->from->position && arm->to != exits.header) {
    map_put(&b->r->labelled, arm->to, b->r);
    list_add(taken, new_statement(b->r, JUMP, format("goto L%zu;", arm->to->position)));
  } else {
    add_jump(b, taken, arm->to, exits);
  }
  if (test) {
    add_arms(b, &test->otherwise, arms, first + 1, exits);
    add_if(into, test);
  }
}

static void add_label(const Builder *b, List *into, const Block *block) {
  Statement *label = new_statement(b->r, LABEL, format("L%zu:;", block->position));
  label->block = block;
  list_add(into, label);
}

/* Those that it owns and that stand in no branch: in its loop, or past it. */
static List followers(const Builder *b, const Block *block, bool past_loop) {
  List found = {0};
  const List *owned = &place_of(b, block)->owned;
  for (size_t i = 0; i < owned->count; i++) {
    const Block *next = owned->items[i];
    if (!place_of(b, next)->in_branch && !only_ends(next) &&
        past_loop == (is_header(block) && !loop_holds(block->loop, next)))
      list_add(&found, next);
  }
  return found;
}

static Exits going_on_to(Exits exits, const List *blocks, size_t first) {
  exits.follows = first < blocks->count ? blocks->items[first] : exits.follows;
  return exits;
}

static void add_followers(const Builder *b, List *into, const List *blocks, Exits exits) {
  for (size_t i = 0; i < blocks->count; i++)
    add_block(b, into, blocks->items[i], going_on_to(exits, blocks, i + 1));
}

static void add_contents(const Builder *b, List *into, const Block *block, Exits exits) {
  FOR_BLOCK (instruction, block->ir)
    if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction) &&
        !map_get(&b->r->folded, instruction))
      add_instruction(b->r, into, instruction);
  List next = followers(b, block, false);
  if (place_of(b, block)->arms.count)
    add_arms(b, into, &place_of(b, block)->arms, 0, going_on_to(exits, &next, 0));
  else
    add_jump(b, into, NULL, exits);
  add_followers(b, into, &next, exits);
}

static bool continues(const List *statements) {
  for (size_t i = 0; i < statements->count; i++) {
    const Statement *s = statements->items[i];
    if ((s->kind == JUMP && equal(s->text, "continue;")) ||
        (s->kind == IF && (continues(&s->body) || continues(&s->otherwise))))
      return true;
  }
  return false;
}

/* Moves a first test, a last step and what sets the counter into the loop's head. */
static void make_head(const Builder *b, List *into, Statement *loop, const Block *header) {
  const Statement *first = loop->body.count ? loop->body.items[0] : NULL;
  if (!first || first->kind != IF || first->otherwise.count || first->body.count != 1 ||
      !equal(last_of(&first->body)->text, "break;"))
    return;
  loop->text = first->opposite;
  loop->named = first->named;
  loop->body = (List){.items = loop->body.items + 1, .count = loop->body.count - 1};
  Statement *step = last_of(&loop->body), *start = last_of(into);
  if (!step || step->kind != ASSIGNMENT || !list_holds(&loop->named, step->target) ||
      continues(&loop->body))
    return;
  loop->step = step;
  loop->body.count--;
  list_extend(&loop->named, step->named);
  if (start && start->kind == ASSIGNMENT && start->target == step->target &&
      !map_get(&b->r->labelled, header)) {
    loop->start = start;
    into->count--;
    list_extend(&loop->named, start->named);
  }
}

static void add_block(const Builder *b, List *into, const Block *block, Exits exits) {
  if (!is_header(block)) {
    if (!place_of(b, block)->in_branch)
      add_label(b, into, block);
    add_contents(b, into, block, exits);
    return;
  }
  List after = followers(b, block, true);
  b->r->e.instruction = LLVMGetBasicBlockTerminator(block->ir);
  Statement *loop = new_statement(b->r, LOOP, NULL);
  add_contents(b, &loop->body, block, (Exits){block, block, going_on_to(exits, &after, 0).follows});
  if (map_get(&b->r->labelled, block))
    add_label(b, into, block);
  make_head(b, into, loop, block);
  list_add(into, loop);
  add_followers(b, into, &after, exits);
}

/* Of the ways out of a loop, the one that its first test takes is left to follow it, or else the
 * last. */
static bool follows_loop(const Builder *b, const Block *block) {
  const Block *header = block->owner;
  if (!is_header(header) || loop_holds(header->loop, block))
    return false;
  const Place *place = place_of(b, header);
  bool header_leaves = false;
  for (size_t i = 0; i < place->arms.count; i++) {
    const Block *to = ((Arm *)place->arms.items[i])->to;
    if (to == block)
      return true;
    header_leaves |= !loop_holds(header->loop, to);
  }
  return !header_leaves && place->owned.items[place->owned.count - 1] == block;
}

List structure_body(Readable *r) {
  const List *blocks = &r->function->blocks;
  Builder b = {r, NEW(Place, blocks->count)};
  for (size_t at = 0; at < blocks->count; at++)
    find_arms(&b, blocks->items[at]);
  for (size_t at = blocks->count; at--;)
    while (absorb_test(&b, blocks->items[at]))
      continue;
  for (size_t at = 1; at < blocks->count; at++) {
    Block *block = blocks->items[at];
    while (place_of(&b, block->owner)->absorbed)
      block->owner = block->owner->owner;
    if (!b.places[at].absorbed)
      list_add(&place_of(&b, block->owner)->owned, block);
  }
  for (size_t at = 1; at < blocks->count; at++)
    b.places[at].in_branch = b.places[at].entries == 1 && !follows_loop(&b, blocks->items[at]);
  b.places[0].in_branch = true;
  List body = {0};
  add_block(&b, &body, blocks->items[0], (Exits){0});
  return body;
}
