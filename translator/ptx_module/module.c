/* A module's own directives, and the reporting of faults. */
#include "module.h"

#include "reader.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>

unsigned current_line(Reader *r) {
  if (r->at < r->counted_to)
    r->counted_to = r->text, r->line = 1;
  for (; r->counted_to < r->at; r->counted_to++)
    r->line += *r->counted_to == '\n';
  return r->line;
}

void reject(Reader *r, const char *pattern, ...) {
  Text message = {0};
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(&message, pattern, arguments);
  va_end(arguments);
  fprintf(stderr, "%s, line %u: error: %s\n", r->name, current_line(r), message.data);
  exit(1);
}

void check(Reader *r, const ptx_parser *p) {
  if (p && p->error) {
    r->at = p->failed_at;
    reject(r, "%s", p->error);
  }
  if (r->s.failed)
    reject(r, "%s", r->s.fault);
}

int take_directive(ptx_parser *p, const char *words) {
  ptx_parser ahead = *p;
  int position =
      ptx_parse_accept(&ahead, '.') ? ptx_find_word(words, ptx_parse_word(&ahead, false)) : -1;
  if (position >= 0)
    *p = ahead;
  return position;
}

const char *global_name(Reader *r, ptx_text name) {
  if (starts_with(copy_of(name), "__cs_"))
    reject(r, "the name '%.*s' is reserved", PTX_TEXT(name));
  return copy_of(name);
}

static void read_heading(Reader *r, ptx_parser *p) {
  ptx_parse_peek(p);
  r->at = p->at;
  if (take_directive(p, "version") < 0 ||
      (ptx_parse_peek(p), ptx_parse_term(p).kind) != PTX_TERM_DOUBLE)
    reject(r, "a module must start with .version");
  if (take_directive(p, "target") < 0)
    ptx_parse_fail(p, "expected .target");
  do
    ptx_parse_name(p);
  while (ptx_parse_accept(p, ','));
  /* With no such directive PTX has always meant 32 bits, but the driver takes the host's size. */
  if (take_directive(p, "address_size") == 0 && ptx_parse_expression(p, 0, 0) != 64)
    ptx_parse_fail(p, "addresses must have 64 bits");
  check(r, p);
}

static void read_variables(Reader *r, ptx_parser *p, Space space, LLVMLinkage linkage) {
  Declaration d = read_declaration(r, p, space);
  for (;; read_declarator(r, p, &d)) {
    define_variable(r, p, global_name(r, d.name), &d, linkage);
    if (!ptx_parse_accept(p, ','))
      break;
  }
  ptx_parse_expect(p, ';', "expected ';'");
}

static void read_directive(Reader *r, ptx_parser *p) {
  static const LLVMLinkage linkages[] = {LLVMInternalLinkage, LLVMExternalLinkage, EXTERN,
                                         LLVMWeakODRLinkage, LLVMWeakAnyLinkage};
  LLVMLinkage linkage = linkages[1 + take_directive(p, "visible extern weak common")];
  int function = take_directive(p, "func entry");
  int space = function < 0 ? take_directive(p, SPACE_NAMES) : -1;
  if (function >= 0)
    read_function(r, p, function, linkage);
  else if (space >= SHARED)
    read_variables(r, p, space, linkage);
  else if (space >= 0)
    reject(r, "a variable in this space must be declared in a function");
  else if (take_directive(p, "file loc") >= 0)
    p->at += strcspn(p->at, "\n");
  else if (take_directive(p, "section") >= 0)
    ptx_parse_skip(p, '}');
  else if (take_directive(p, "pragma") >= 0)
    ptx_parse_skip(p, ';');
  else if (ptx_parse_accept(p, '.'))
    reject(r, "the directive .%s is not supported here", copy_of(ptx_parse_word(p, false)));
  else if (!ptx_parse_accept(p, ';'))
    ptx_parse_fail(p, "expected a directive");
}

bool is_ptx_module(const char *bytes) {
  bytes += strspn(bytes, " \t\r\n");
  return !starts_with_one_of(
      bytes, WORDS(";", "target ", "define ", "declare ", "source_filename", "@", "%", "!"));
}

LLVMModuleRef read_ptx_module(LLVMContextRef context, const char *text, const char *path) {
  const char *name = basename(path), *added = strstr(name, ".unit.bc");
  name = added ? format("%.*s.ptx", (int)(added - name), name) : name;
  Reader r = {.name = name, .text = text, .counted_to = text, .line = 1};
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context);
  LLVMSetTarget(module, "nvptx64-nvidia-cuda");
  r.s = (ptx_state){module, context, LLVMCreateBuilderInContext(context), .in_module = true};
  r.lines = LLVMCreateDIBuilder(module);
  r.file = LLVMDIBuilderCreateFile(r.lines, name, strlen(name), "", 0);
  LLVMDIBuilderCreateCompileUnit(r.lines, LLVMDWARFSourceLanguageC, r.file, "", 0, false, "", 0, 0,
                                 "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "",
                                 0);
  static const char version[] = "Debug Info Version";
  LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorWarning, version, strlen(version),
                    LLVMValueAsMetadata(ptx_word(&r.s, LLVMDebugMetadataVersion())));

  ptx_parser p = {.at = text, .in_module = true};
  read_heading(&r, &p);
  while (ptx_parse_peek(&p)) {
    r.at = p.at;
    read_directive(&r, &p);
  }
  check(&r, &p);
  LLVMDIBuilderFinalize(r.lines);
  LLVMDisposeDIBuilder(r.lines);
  LLVMDisposeBuilder(r.s.builder);
  return module;
}
