/* How text becomes arguments. nvcc hands its tools' command lines to a shell, so builds quote and
 * escape for one. The quoting is honoured here, and nothing is ever expanded or run. */
#include "driver.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <string.h>

static const char blanks[] = " \t\r\n\f\v";

/* An apostrophe that nothing closes on its line is part of a name. */
static bool opens_quote(const char *at) {
  return *at == '"' || (*at == '\'' && at[1 + strcspn(at + 1, "'\n")] == '\'');
}

static size_t continuation_length(const char *at) {
  return starts_with(at, "\\\n") ? 2 : starts_with(at, "\\\r\n") ? 3 : 0;
}

static list split_words(const char *at, const char *separators, const char *origin) {
  list words = {0};
  char *end = allocate(strlen(at) + 1), *word = end, quote = 0;
  for (;; at++) {
    if (!*at && quote)
      fail("a quotation mark is not closed in %s", origin);
    if (!quote && strchr(separators, *at)) {
      if (end != word) {
        add(&words, word);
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

list shell_words(const char *line, const char *origin) { return split_words(line, blanks, origin); }

list forwarded_words(const char *value) {
  return split_words(value, text("%s,", blanks), quoted(value));
}

static const char *from_utf16(contents file, const char *path) {
  size_t room = 2 * file.size;
  char *result = allocate(room + 1), *end = result;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (converter == (iconv_t)-1 ||
      iconv(converter, &file.bytes, &file.size, &end, &room) == (size_t)-1)
    fail("cannot read %s as UTF-16: %s", path, strerror(errno));
  iconv_close(converter);
  return result;
}

list words_of_options_file(const char *path) {
  contents file = read_whole(path, MAX_OPTIONS_BYTES);
  if (starts_with_one_of(file.bytes, WORDS("\xff\xfe", "\xfe\xff")))
    return shell_words(from_utf16(file, path), path);
  if (strlen(file.bytes) != file.size)
    fail("the options file %s is not text", path);
  return shell_words(file.bytes + (starts_with(file.bytes, "\xef\xbb\xbf") ? 3 : 0), path);
}

/* -DA,B=1 defines two macros. A comma that is escaped, quoted or in brackets, or that no name
 * follows, belongs to the value. */
list macro_definitions(const char *value) {
  list definitions = {0};
  char *end = allocate(strlen(value) + 1), quote = 0;
  int depth = 0;
  add(&definitions, end);
  for (const char *at = value; *at; at++) {
    if (at[0] == '\\' && at[1]) {
      if (at[1] != ',')
        *end++ = '\\';
      *end++ = *++at;
    } else if (*at == ',' && !quote && !depth && (isalpha((unsigned char)at[1]) || at[1] == '_')) {
      add(&definitions, ++end);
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
