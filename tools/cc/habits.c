/* The habits that nvcc accepts and clang does not, and how each is written for clang. A rule checks
 * the tokens at the error, and does nothing if they are not what it expects. */
#include "repair.h"

#include <ctype.h>
#include <string.h>

static token token_at(place here, long distance) { return here.file->tokens[here.at + distance]; }

static bool is(place here, long distance, const char *spelling) {
  return token_is(token_at(here, distance), spelling);
}

static bool is_inside(place here) { return token_at(here, 0).kind != TOKEN_END; }

static const char *spelling_at(place here) {
  return format("%.*s", (int)token_at(here, 0).length, token_at(here, 0).start);
}

static void put_before(place here, const char *words) {
  replace(here, 0, format("%s %s", words, spelling_at(here)));
}

/* In code for both sides, the host's keeps the text as it is, and fails if it sees it too. */
static const char *on_device(place here, const char *words) {
  return here.for_both ? format("__CUDASHIM_ON_DEVICE(%s)", words) : words;
}

static void drop_through(place first, place last) {
  for (; first.at <= last.at; first.at++)
    replace(first, 0, "");
}

/* From a bracket to its partner, forwards or backwards. */
static place partner(place here, const char *same, const char *other, int step) {
  for (int depth = 0; is_inside(here); here.at += step) {
    depth += is(here, 0, same) - is(here, 0, other);
    if (!depth)
      break;
  }
  return here;
}

static bool is_triple(place here, const char *angle) {
  return is(here, 0, angle) && is(here, 1, angle) && is(here, 2, angle);
}

bool is_launch(place name) {
  name.at++;
  return name.file && (is(name, 0, "<<<") || is_triple(name, "<"));
}

static void join_triple(place here, const char *joined) {
  if (token_at(here, 2).start == token_at(here, 0).start + 2)
    return;
  replace(here, 0, joined);
  replace(here, 1, "");
  replace(here, 2, "");
}

/* kernel << <grid, block>> >(), as some editors format it. */
static void join_launch_brackets(place error) {
  if (!is(error, 0, "<") && !is(error, 0, ">") && !is(error, -1, ">"))
    return;
  bool open = false;
  for (place here = {.file = error.file}; is_inside(here); here.at++) {
    if (is_triple(here, "<") && !is(here, -1, "operator")) {
      join_triple(here, "<<<");
      open = true;
    } else if (open && is_triple(here, ">") && is(here, 3, "(")) {
      join_triple(here, ">>>");
      open = false;
    }
    open = (open || is(here, 0, "<<<")) && !is(here, 0, ";");
  }
}

/* #pragma unroll before something that is not a loop, or twice. It is only a hint. */
static void drop_unroll(place error) {
  long line = token_at(error, 0).line;
  place here = error;
  while (is_inside(here) && token_at(here, 0).line == line)
    here.at--;
  if (is(here, 1, "#") && is(here, 3, "unroll"))
    here.at++;
  line = token_at(here, 0).line;
  while (is_inside(here) && token_at(here, 0).line == line)
    here.at--;
  if (is(here, 1, "#") && is(here, 2, "pragma") && is(here, 3, "unroll"))
    replace(here, 3, "unused_unroll");
}

/* Whether it is the first token after a line such as `#if A >= 1`. */
static bool follows_directive(place here) {
  long line = token_at(here, -1).line;
  if (line == token_at(here, 0).line)
    return false;
  while (token_at(here, -1).kind != TOKEN_END && token_at(here, -1).line == line)
    here.at--;
  return is(here, 0, "#");
}

/* The token with this spelling in the same statement as `here`, or the file's end. */
static place in_statement(place here, const char *spelling) {
  while (token_at(here, -1).kind != TOKEN_END && !is(here, -1, ";") && !is(here, -1, "{") &&
         !is(here, -1, "}") && !follows_directive(here))
    here.at--;
  for (; is_inside(here) && !is(here, 0, spelling); here.at++)
    if (is(here, 0, ";"))
      return (place){.file = here.file, .at = here.file->count};
  return here;
}

/* __device__ __shared__ in a function. */
static void drop_device_from_shared(place error) {
  place qualifier = in_statement(error, "__device__");
  if (is_inside(qualifier) && is_inside(in_statement(error, "__shared__")))
    replace(qualifier, 0, "");
}

/* nvcc never runs the constructor of a __shared__ variable, and neither does a union. The name
 * becomes a static reference, so that a lambda still does not capture it. */
static void leave_shared_unconstructed(place error) {
  place qualifier = in_statement(error, "__shared__"), end = in_statement(error, ";");
  if (!is_inside(qualifier) || !is_inside(end) || is_inside(in_statement(error, "=")) ||
      token_at(error, 0).kind != TOKEN_NAME || error.file->edits[error.at])
    return;
  place is_static = in_statement(error, "static");
  if (is_inside(is_static))
    replace(is_static, 0, "");
  const char *name = spelling_at(error), *ending = end.file->edits[end.at];
  const char *type = format("__cudashim_type_%s", name),
             *holder = format("__cudashim_holder_%s", name);
  replace(qualifier, 0, "typedef");
  replace(error, 0, type);
  replace(end, 0,
          format("%s __shared__ __cudashim_unconstructed<%s, alignof(%s)> %s;"
                 " static constexpr %s &%s = %s.value;",
                 ending ? ending : ";", type, type, holder, type, name, holder));
}

/* (int)pointer, which device code uses to test alignment. */
static void widen_pointer_cast(place error) {
  place end = partner(error, "(", ")", 1);
  if (is(error, 0, "(") && is_inside(end))
    replace(end, 0, format(")%s", on_device(error, "(unsigned long)")));
}

/* int counts[n] = {0}; */
static void zero_variable_array(place error) {
  place end = in_statement(error, ";"), sign = in_statement(error, "=");
  if (!is_inside(end) || !is_inside(sign))
    return;
  place name = in_statement(error, "[");
  name.at--;
  bool zero = is(sign, 2, "0") || is(sign, 2, "false") || is(sign, 2, "NULL");
  if (!is(sign, 1, "{") || end.at != sign.at + 3 + zero || token_at(name, 0).kind != TOKEN_NAME ||
      is_inside(in_statement(error, ",")))
    return;
  drop_through(sign, end);
  replace(end, 0,
          format("; __builtin_memset(%s, 0, sizeof %s);", spelling_at(name), spelling_at(name)));
}

/* nvcc lets attributes follow its qualifiers, but not the language's own specifiers. */
static bool follows_specifier(place here) {
  return is_one_of(spelling_at((place){.file = here.file, .at = here.at - 1}),
                   WORDS("static", "inline", "extern", "constexpr", "const", "volatile", "virtual",
                         "explicit", "friend", "__forceinline__"));
}

/* __shared__ alignas(16) int x[4]; C's spelling may stand anywhere among the specifiers. */
static void respell_alignas(place error) {
  if (is(error, 0, "alignas") && !follows_specifier(error))
    replace(error, 0, "_Alignas");
}

/* __device__ [[nodiscard]] int f(); */
static void drop_attributes(place error) {
  place end = partner(error, "[", "]", 1);
  if (!is(error, 0, "[") || !is(error, 1, "[") || !is_inside(end) || follows_specifier(error))
    return;
  for (place here = error; here.at < end.at; here.at++)
    if (token_at(here, 0).kind == TOKEN_NAME &&
        !is_one_of(spelling_at(here), WORDS("nodiscard", "maybe_unused", "deprecated", "noreturn")))
      return;
  drop_through(error, end);
}

/* asm("mov.u32 %0, %laneid;"), where clang wants %%laneid. An operand has at most one letter. */
static void escape_register_names(place error) {
  while (token_at(error, -1).kind == TOKEN_STRING)
    error.at--;
  for (; token_at(error, 0).kind == TOKEN_STRING; error.at++) {
    const char *old = spelling_at(error);
    char *mended = allocate(2 * strlen(old) + 1), *end = mended;
    for (const char *at = old; *at; at++) {
      if (at[0] == '%' && at[1] == '%')
        *end++ = *at++;
      else if (at[0] == '%' && isalpha((unsigned char)at[1]) && !isdigit((unsigned char)at[2]) &&
               at[2] != '[')
        *end++ = '%';
      *end++ = *at;
    }
    if (!equal(old, mended))
      replace(error, 0, mended);
  }
}

/* asm("..." :: "r"(a) "r"(b)). Only an operand has a string before its bracket. */
static void separate_operands(place error) {
  place before = error;
  before.at--;
  if (token_at(error, 0).kind == TOKEN_STRING && is(error, 1, "(") && is(before, 0, ")") &&
      token_at(partner(before, ")", "(", -1), -1).kind == TOKEN_STRING)
    put_before(error, ",");
}

/* Traits<T>::cast<4>(x) and object.cast<4>(x), which the standard reads as two comparisons. */
static void add_template_keyword(place error) {
  for (place here = error; is_inside(here) && !is(here, 0, ";"); here.at++) {
    if (token_at(here, 0).kind != TOKEN_NAME || !is(here, 1, "<") ||
        !(is(here, -1, "::") || is(here, -1, ".") || is(here, -1, "->")))
      continue;
    place end = partner((place){.file = here.file, .at = here.at + 1}, "<", ">", 1);
    if (is_inside(end) && is(end, 1, "(")) {
      put_before(here, on_device(error, "template"));
      return;
    }
  }
}

/* Traits::Sum(0), but not a declaration, where nvcc wants the word too. */
static void add_typename(place error) {
  place end = error;
  while (token_at(end, 0).kind == TOKEN_NAME || is(end, 0, "::") || is(end, 0, "<")) {
    if (token_at(end, 0).kind == TOKEN_NAME && token_at(end, 1).kind == TOKEN_NAME)
      return;
    end = partner(end, "<", ">", 1);
    end.at++;
  }
  if (is(end, 0, "("))
    put_before(error, on_device(error, "typename"));
}

/* kernel<<<{2, 3}, {4, 5}>>>(). clang reports only the first. */
static void name_launch_shapes(place error) {
  place here = error;
  while (is_inside(here) && !is(here, 0, "<<<") && !is(here, 0, ";"))
    here.at--;
  if (!is(error, 0, "{") || !is(here, 0, "<<<"))
    return;
  for (int commas = 0; commas < 2 && is_inside(here) && !is_triple(here, ">"); here.at++) {
    commas += is(here, 0, ",");
    if (is(here, 0, "{") && (is(here, -1, "<<<") || is(here, -1, ",")))
      put_before(here, "dim3");
    here = partner(partner(here, "{", "}", 1), "(", ")", 1);
  }
}

/* template void f<int>(int); for a template with execution spaces. Each round adds one. */
static void qualify_instantiation(place error) {
  place keyword = in_statement(error, "template");
  const char *space = is_inside(in_statement(error, "__device__")) ? "__host__" : "__device__";
  if (is_inside(keyword) && !is_inside(in_statement(error, space)))
    replace(keyword, 0, format("template %s", space));
}

/* case 1: int n = 2; ... case 2: */
static void assign_after_declaring(place name) {
  place here = name;
  for (; is_inside(here) && !is(here, 0, ";") && !is(here, 0, ","); here.at++)
    here = partner(here, "(", ")", 1);
  if (name.for_both || !is(name, 1, "=") || !is(here, 0, ";"))
    return;
  put_before(name, format("%s;", spelling_at(name)));
  if (is(name, -2, "const") && token_at(name, -1).kind == TOKEN_NAME)
    replace(name, -2, "");
}

/* pointer > 0 */
static void make_zero_a_pointer(place sign) {
  sign.at += 1 + is(sign, 1, "=");
  if (is(sign, 0, "0"))
    put_before(sign, on_device(sign, "(void *)"));
}

/* template <class T> __device__ void space::f(T) {}, where the namespace declares no such f. */
static void define_in_namespace(place name) {
  place start = in_statement(name, "template"), scope = name, end = name;
  while (is(scope, -1, "::") && token_at(scope, -2).kind == TOKEN_NAME)
    scope.at -= 2;
  for (; is_inside(end) && !is(end, 0, "{") && !is(end, 0, ";"); end.at++)
    end = partner(end, "(", ")", 1);
  if (!is_inside(start) || start.at > name.at || scope.at == name.at || !is(end, 0, "{") ||
      !is_inside(in_statement(name, "__device__")) || !is_inside(partner(end, "{", "}", 1)))
    return;
  Text opening = {0}, closing = {0};
  for (; scope.at < name.at; scope.at += 2) {
    text_print(&opening, "namespace %s {", spelling_at(scope));
    text_print(&closing, "}");
    replace(scope, 0, "");
    replace(scope, 1, "");
  }
  put_before(start, text_string(&opening));
  put_before(partner(end, "{", "}", 1), text_string(&closing));
}

static void defer_body(place name) { put_before(name, "_Pragma(\"cudashim defer\")"); }

/* If a kernel does reach the function, the translator will miss it. */
static void drop_body(place name) {
  place start = name;
  for (; is_inside(start) && !is(start, 0, "{") && !is(start, 0, ":") && !is(start, 0, ";");
       start.at++)
    start = partner(start, "(", ")", 1);
  place end = start;
  while (is_inside(end) && !is(end, 0, ";")) {
    bool is_body = is(end, 0, "{") && (end.at == start.at || is(end, -1, ")") || is(end, -1, "}"));
    end = partner(partner(end, "{", "}", 1), "(", ")", 1);
    if (is_body && is_inside(end)) {
      drop_through(start, end);
      replace(end, 0, ";");
      return;
    }
    end.at++;
  }
}

static void give_main_a_type(place error) {
  if (is(error, 0, "main"))
    replace(error, 0, "int main");
}

#define BRACKETS "the launch's brackets are joined"
#define UNROLL "this #pragma unroll is ignored"
#define TEMPLATE "`template` is assumed before the member's name"
#define ALIGNAS "alignas is taken to come before the qualifiers"
#define UNREACHED "this function calls host code, and is left out since no kernel reaches it"

/* The start of what stands before a launch's brackets, as in space::table[i].kernel<T>. */
static place start_of_callee(place end) {
  for (place here = end;; here.at--) {
    if (is(here, 0, ")") || is(here, 0, "]")) {
      here = is(here, 0, ")") ? partner(here, ")", "(", -1) : partner(here, "]", "[", -1);
      bool follows_keyword = is(here, -1, "else") || is(here, -1, "do") || is(here, -1, "return");
      if (is(here, 0, "(") && (token_at(here, -1).kind != TOKEN_NAME || follows_keyword) &&
          !is(here, -1, ">"))
        return here;
    } else if (is(here, 0, ">")) {
      here = partner(here, ">", "<", -1);
    } else if (is(here, -1, "#") && is(here, -2, "#")) {
      here.at -= 2;
    } else if (is_inside(here) && (is(here, -1, "::") || is(here, -1, ".") || is(here, -1, "->"))) {
      here.at--;
      bool follows_scope =
          (token_at(here, -1).kind == TOKEN_NAME && !is(here, -1, "else")) || is(here, -1, ">");
      if (is(here, 0, "::") && !follows_scope)
        return here;
    } else {
      return here;
    }
  }
}

/* A launch from device code, or a kernel's address there. The error is at the kernel's name or at
 * the launch's brackets. */
void wrap_use_of_kernel(place error) {
  place end = error;
  end.at -= is(end, 0, "<<<");
  while (is(end, 1, "::") || (is(end, 1, "#") && is(end, 2, "#")))
    end.at += is(end, 1, "::") ? 2 : 3;
  if (is(end, 1, "<") && !is_launch(end))
    end = partner((place){end.file, end.at + 1, false}, "<", ">", 1);
  place start = start_of_callee(end);
  bool launches = is_launch(end);
  while (launches && is_inside(end) && !(is_triple(end, ">") && is(end, 3, "(")))
    end.at++;
  if (launches)
    end = partner((place){end.file, end.at + 3, false}, "(", ")", 1);
  start.at -= !launches && is(start, -1, "&");
  if (!is_inside(start) || !is_inside(end) || start.file->edits[start.at])
    return;
  put_before(start, "__cudashim_with_kernel([&] { return");
  replace(end, 0,
          format("%s; })", end.at == start.at ? end.file->edits[end.at] : spelling_at(end)));
}

const habit habits[] = {
    {"expected expression", name_launch_shapes, IN_MACROS, "the launch's shape is taken as a dim3"},
    {"expected expression", join_launch_brackets, IN_MACROS, BRACKETS},
    {"expected '>>>'", join_launch_brackets, IN_MACROS, BRACKETS},
    {"loop to follow '#pragma unroll'", drop_unroll, 0, UNROLL},
    {"directives '#pragma unroll", drop_unroll, 0, UNROLL},
    {"are not allowed on non-static local variables", drop_device_from_shared, 0,
     "__device__ is ignored beside __shared__"},
    {"initialization is not supported for __shared__", leave_shared_unconstructed, 0,
     "the constructor of a __shared__ variable is not run"},
    {"cast from pointer to smaller type", widen_pointer_cast, IN_MACROS | DEVICE_CODE,
     "the cast keeps the pointer's low bits"},
    {"ordered comparison between pointer and zero", make_zero_a_pointer, IN_MACROS | DEVICE_CODE,
     "the zero is taken as a null pointer"},
    {"variable-sized object may not be initialized", zero_variable_array, 0,
     "the array is filled with zeros"},
    {"cannot jump from switch statement", assign_after_declaring, DEVICE_CODE | AT_NOTES,
     "the variable has no value in later cases"},
    {"an attribute list cannot appear here", drop_attributes, IN_MACROS,
     "an attribute after the qualifiers is ignored"},
    {"an attribute list cannot appear here", respell_alignas, IN_MACROS, ALIGNAS},
    {"'alignas' attribute cannot be applied to types", respell_alignas, IN_MACROS, ALIGNAS},
    {"invalid % escape in inline assembly", escape_register_names, IN_MACROS,
     "the % before a register's name is taken as %%"},
    {"expected ')'", separate_operands, IN_MACROS, "a comma is assumed between the operands"},
    {"reference to overloaded function could not be resolved", add_template_keyword,
     IN_MACROS | DEVICE_CODE, TEMPLATE},
    {"missing 'template' keyword prior to", add_template_keyword, IN_MACROS | DEVICE_CODE,
     TEMPLATE},
    {"missing 'typename' prior to", add_typename, IN_MACROS | DEVICE_CODE,
     "`typename` is assumed before the type"},
    {"incomplete type", defer_body, IN_TEMPLATE | AT_FUNCTION,
     "this template uses a type that is completed later, so it is read at the end of the file"},
    {"use of undeclared identifier", defer_body, IN_TEMPLATE | AT_LAUNCH | AT_FUNCTION,
     "this template launches a kernel that is not yet declared, so it is read at the end of the "
     "file"},
    {"does not match any declaration in namespace", define_in_namespace, 0,
     "this template is taken to be declared in its namespace"},
    {"explicit instantiation of '", qualify_instantiation, 0,
     "the instantiation takes the execution spaces of its template"},
    {"call to __host__ function from __device__", drop_body, IN_DISCARDABLE | AT_FUNCTION,
     UNREACHED},
    {"reference to __host__ function", drop_body, IN_DISCARDABLE | AT_FUNCTION, UNREACHED},
    {"a type specifier is required", give_main_a_type, 0, "main is taken to return int"},
    {0},
};
