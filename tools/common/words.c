/* nvcc hands its tools' command lines to a shell, so builds quote and
 * escape for one. The quoting is honoured here, and nothing is ever expanded or run. */
#include "words.h"

#include "files.h"

#include <ctype.h>
#include <string.h>

static const char blanks[] = " \t\r\n\f\v";

/* An apostrophe that nothing closes on its line is part of a name. */
static bool opens_quote(const char *at) {
  return *at == '"' || (*at == '\'' && at[1 + strcspn(at + 1, "'\n")] == '\'');
}

static size_t continuation_length(const char *at) {
  return starts_with(at, "\\\n") ? 2 : starts_with(at, "\\\r\n") ? 3 : 0;
}

static List split_words(const char *at, const char *separators, const char *origin) {
  List words = {0};
  char *end = allocate(strlen(at) + 1), *word = end, quote = 0;
  for (;; at++) {
    if (!*at && quote)
      fatal("a quotation mark is not closed in %s", origin);
    if (!quote && strchr(separators, *at)) {
      if (end != word) {
        list_add(&words, word);
        word = ++end;
      }
      if (!*at)
        return words;
    } else if (quote != '\'' && continuation_length(at)) {
      at += continuation_length(at) - 1;
    } else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1])))) {
      /* An escaped comma stays so for the option that would split at it. */
      if (at[1] == ',' && !strchr(separators, ','))
        *end++ = '\\';
      *end++ = *++at;
    } else if (quote ? *at == quote : opens_quote(at)) {
      quote = (char)(quote ? 0 : *at);
    } else {
      *end++ = *at;
    }
  }
}

List shell_words(const char *line, const char *origin) { return split_words(line, blanks, origin); }

List forwarded_words(const char *value) {
  return split_words(value, format("%s,", blanks), quoted(value));
}

List words_of_options_file(const char *path) {
  contents file = read_text(path, MAX_OPTIONS_BYTES);
  if (strlen(file.bytes) != file.size)
    fatal("the options file %s is not text", path);
  return shell_words(file.bytes, path);
}

/* -DA,B=1 defines two macros. A comma that is escaped, quoted or in brackets, or that no name
 * follows, belongs to the value. */
List macro_definitions(const char *value) {
  List definitions = {0};
  char *end = allocate(strlen(value) + 1), quote = 0;
  int depth = 0;
  list_add(&definitions, end);
  for (const char *at = value; *at; at++) {
    if (at[0] == '\\' && at[1]) {
      if (at[1] != ',')
        *end++ = '\\';
      *end++ = *++at;
    } else if (*at == ',' && !quote && !depth && (isalpha((unsigned char)at[1]) || at[1] == '_')) {
      list_add(&definitions, ++end);
    } else {
      if (quote ? *at == quote : *at == '"' || *at == '\'')
        quote = (char)(quote ? 0 : *at);
      else if (!quote)
        depth += (strchr("({[", *at) != NULL) - (depth && strchr(")}]", *at));
      *end++ = *at;
    }
  }
  return definitions;
}
