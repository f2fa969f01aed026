/* The wide text is a list of lines, each with the variables that it names. Once all are written,
 * that shows which lines nothing needs, and which variables live while other warps run. Those are
 * kept in a struct for each warp, and a macro of the same name leads there. */
#include "wide.h"

#include <stdlib.h>

typedef struct {
  const char *name, *type;
  bool by_row;
} Slot;

/* The variables of one value or one mask. They live and die together. */
struct Holder {
  unsigned number;
  List slots;   /* some may be NULL */
  List writers; /* Lines */
  bool needed, in_prologue;
  size_t first, last; /* the needed lines that name it, from 1 */
};

typedef struct {
  Scope scope;
  Holder *result;
  List named;
  size_t start, end; /* in the emitter's body */
  size_t loop_start; /* for a line that closes a loop, the loop's first line, from 1 */
  bool needed, stops;
} Line;

static Line *last_line(const Wide *w) { return w->lines.items[w->lines.count - 1]; }

void begin_line(Wide *w, Scope scope, Holder *result) {
  Line *added = NEW(Line, 1);
  *added = (Line){.scope = scope, .result = result, .start = w->e.body.size};
  list_add(&w->lines, added);
  if (result) {
    list_add(&result->writers, added);
    result->in_prologue = scope == IN_PROLOGUE;
  }
}

void end_line(Wide *w) { last_line(w)->end = w->e.body.size; }

void note_loop(Wide *w, size_t first_line) { last_line(w)->loop_start = first_line + 1; }

unsigned add_stop(Wide *w) {
  last_line(w)->stops = true;
  return ++w->stops;
}

Holder *new_holder(Wide *w) {
  Holder *holder = NEW(Holder, 1);
  list_add(&w->all_holders, holder);
  holder->number = (unsigned)w->all_holders.count;
  return holder;
}

Holder *holder_of(Wide *w, LLVMValueRef value) {
  Holder *holder = map_get(&w->holders, value);
  if (!holder) {
    map_put(&w->holders, value, holder = new_holder(w));
    holder->in_prologue = LLVMIsAArgument(value);
  }
  return holder;
}

const char *slot_name(Wide *w, Holder *holder, unsigned slot, const char *type, bool by_row) {
  while (holder->slots.count <= slot)
    list_add(&holder->slots, NULL);
  if (!holder->slots.items[slot]) {
    Slot *added = holder->slots.items[slot] = NEW(Slot, 1);
    *added = (Slot){slot ? format("v%u_%u", holder->number, slot) : format("v%u", holder->number),
                    type, by_row};
  }
  List *named = &last_line(w)->named;
  if (!named->count || named->items[named->count - 1] != holder)
    list_add(named, holder);
  return ((Slot *)holder->slots.items[slot])->name;
}

static void find_needed(const Wide *w) {
  List work = {0};
  for (size_t i = 0; i < w->lines.count; i++)
    if (!((Line *)w->lines.items[i])->result)
      list_add(&work, w->lines.items[i]);
  while (work.count) {
    Line *line = work.items[--work.count];
    line->needed = true;
    for (size_t i = 0; i < line->named.count; i++) {
      Holder *holder = line->named.items[i];
      if (!holder->needed)
        list_extend(&work, holder->writers);
      holder->needed = true;
    }
  }
}

/* Returns how many stops there are up to each line. */
static size_t *find_lifetimes(const Wide *w) {
  size_t *stops = NEW(size_t, w->lines.count + 1);
  for (size_t at = 1; at <= w->lines.count; at++) {
    const Line *line = w->lines.items[at - 1];
    stops[at] = stops[at - 1] + line->stops;
    for (size_t i = 0; line->needed && i < line->named.count; i++) {
      Holder *holder = line->named.items[i];
      holder->first = holder->first ? holder->first : at;
      holder->last = at;
    }
    /* What comes into a loop is needed again on the next trip. */
    bool loop_stops = line->loop_start && stops[at] > stops[line->loop_start - 1];
    for (size_t i = 0; loop_stops && i < w->all_holders.count; i++) {
      Holder *holder = w->all_holders.items[i];
      if (holder->first < line->loop_start && holder->last >= line->loop_start)
        holder->last = at;
    }
  }
  return stops;
}

static void declare(Assembled *out, const Holder *holder, bool kept) {
  for (size_t i = 0; i < holder->slots.count; i++) {
    const Slot *slot = holder->slots.items[i];
    if (!slot)
      continue;
    bool is_vector = ends_with(slot->type, "W");
    Text *text = !kept ? &out->declarations : is_vector ? &out->kept_vectors : &out->kept_scalars;
    text_print(text, "  %s %s%s;\n", slot->type, slot->name, slot->by_row ? "[CS_ROWS]" : "");
    if (kept)
      text_print(&out->aliases, "#define %s cs_own->%s\n", slot->name, slot->name);
    out->kept_bytes += kept && (is_vector || slot->by_row) ? 8 : 1;
  }
}

Assembled assemble_lines(Wide *w) {
  Assembled out = {0};
  find_needed(w);
  const size_t *stops = find_lifetimes(w);
  for (size_t i = 0; i < w->all_holders.count; i++) {
    const Holder *holder = w->all_holders.items[i];
    if (holder->needed)
      declare(&out, holder, !holder->in_prologue && stops[holder->last] > stops[holder->first]);
  }
  bool in_rows = false;
  for (size_t i = 0; i < w->lines.count; i++) {
    const Line *line = w->lines.items[i];
    if (!line->needed || line->start == line->end)
      continue;
    if (line->scope != IN_PROLOGUE && in_rows != (line->scope == IN_ROWS)) {
      text_print(&out.body, in_rows ? ")" : "\n  CS_BY_ROW(");
      in_rows = !in_rows;
    }
    text_append(line->scope == IN_PROLOGUE ? &out.prologue : &out.body,
                w->e.body.data + line->start, line->end - line->start);
  }
  return out;
}
