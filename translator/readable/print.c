/* Writes the statements, and declares each variable in the innermost C block that holds its uses.
 */
#include "readable.h"

static unsigned depth_of(const Statement *s) { return s ? depth_of(s->parent) + 1 : 0; }

static void note_use(Local *local, Statement *use) {
  Statement *anchor = local->anchor ? local->anchor : use;
  while (anchor && use && anchor->siblings != use->siblings)
    if (depth_of(anchor) > depth_of(use))
      anchor = anchor->parent;
    else
      use = use->parent;
  local->inside_anchor =
      anchor == use && (!local->anchor || anchor != local->anchor || local->inside_anchor);
  local->anchor = anchor;
}

static void find_anchors(const List *statements, Statement *parent, List *locals) {
  for (size_t i = 0; i < statements->count; i++) {
    Statement *s = statements->items[i];
    s->parent = parent;
    s->siblings = statements;
    for (size_t k = 0; k < s->named.count; k++) {
      Local *local = s->named.items[k];
      if (!local->anchor && !local->declared)
        list_add(locals, local);
      note_use(local, s);
    }
    find_anchors(&s->body, s, locals);
    find_anchors(&s->otherwise, s, locals);
  }
}

typedef struct {
  Readable *r;
  Text *out;
  bool lines;
} Printer;

static void start_line(const Printer *p, unsigned depth) {
  text_print(p->out, "\n%*s", (int)(2 * depth), "");
}

static bool declares_target(const Statement *s, const Statement *assignment) {
  return assignment && assignment->target && !assignment->target->declared &&
         assignment->target->anchor == s && (s == assignment || assignment->target->inside_anchor);
}

static const char *assignment_text(const Statement *s, const Statement *assignment) {
  if (!assignment)
    return "";
  if (declares_target(s, assignment) && assignment != s->step)
    return format("%s%s = %s", assignment->target->type, assignment->target->name,
                  assignment->text);
  return assignment->update ? assignment->update
                            : format("%s = %s", assignment->target->name, assignment->text);
}

static void print_statements(Printer *p, const List *statements, unsigned depth);

static bool needs_braces(const Printer *p, const List *statements) {
  const Statement *s = statements->count == 1 ? statements->items[0] : NULL;
  return !s || s->kind > JUMP || s->declares.count || p->lines;
}

static void print_nested(Printer *p, const List *statements, unsigned depth, bool braces) {
  text_print(p->out, "%s", braces ? " {" : "");
  print_statements(p, statements, depth + 1);
  if (braces) {
    start_line(p, depth);
    text_print(p->out, "}");
  }
}

static void print_if(Printer *p, const Statement *s, unsigned depth, bool braces) {
  const Statement *next = s->otherwise.count == 1 ? s->otherwise.items[0] : NULL;
  braces |= needs_braces(p, &s->body) || (s->otherwise.count && needs_braces(p, &s->otherwise));
  text_print(p->out, "if (%s)", s->text);
  print_nested(p, &s->body, depth, braces);
  if (!s->otherwise.count)
    return;
  if (!braces)
    start_line(p, depth);
  text_print(p->out, "%selse", braces ? " " : "");
  if (next && next->kind == IF && !next->declares.count) {
    text_print(p->out, " ");
    print_if(p, next, depth, braces);
  } else {
    print_nested(p, &s->otherwise, depth, braces);
  }
}

static void print_loop(Printer *p, const Statement *s, unsigned depth) {
  if (s->step)
    text_print(p->out, "for (%s; %s; %s)", assignment_text(s, s->start), s->text,
               assignment_text(s, s->step));
  else
    text_print(p->out, "%s", s->text ? format("while (%s)", s->text) : "for (;;)");
  print_nested(p, &s->body, depth, needs_braces(p, &s->body));
}

static void print_foreign(const Printer *p, const char *text, unsigned depth) {
  List lines = split(text, "\n");
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.strings[i] + strspn(lines.strings[i], " ");
    depth -= line[0] == '}' && depth;
    start_line(p, depth);
    text_print(p->out, "%s", line);
    depth += ends_with(line, "{");
  }
}

static void print_statement(Printer *p, const Statement *s, unsigned depth) {
  const char *file;
  unsigned line = p->lines && s->source ? source_line(s->source, &file) : 0;
  if (line)
    print_line_directive(p->out, format("%u", line), file);
  for (size_t i = 0; i < s->declares.count; i++) {
    const Local *local = s->declares.items[i];
    if (declares_target(s, s->start ? s->start : s) && local == (s->start ? s->start : s)->target)
      continue;
    start_line(p, depth);
    text_print(p->out, "%s%s;", local->type, local->name);
  }
  if (s->kind == FOREIGN) {
    print_foreign(p, s->text, depth);
    return;
  }
  start_line(p, depth - (s->kind == LABEL));
  if (s->kind == IF)
    print_if(p, s, depth, false);
  else if (s->kind == LOOP)
    print_loop(p, s, depth);
  else
    text_print(p->out, "%s",
               s->kind == ASSIGNMENT ? format("%s;", assignment_text(s, s)) : s->text);
}

static void print_statements(Printer *p, const List *statements, unsigned depth) {
  for (size_t i = 0; i < statements->count; i++) {
    const Statement *s = statements->items[i];
    if (s->kind != LABEL || map_get(&p->r->labelled, s->block))
      print_statement(p, s, depth);
  }
}

void print_body(Readable *r, List *body) {
  List locals = {0};
  find_anchors(body, NULL, &locals);
  for (size_t i = 0; i < locals.count; i++) {
    Local *local = locals.items[i];
    /* A thread that waits leaves the body, and comes back. */
    local->declared = r->kernel->routes & CS_ROUTE_RESUMABLE;
    if (local->declared)
      text_print(&r->e.own, "  %s%s = 0;\n", local->type, local->name);
    else
      list_add(&local->anchor->declares, local);
  }
  print_statements(&(Printer){r, &r->e.body, r->lines}, body, 1);
}
