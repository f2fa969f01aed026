/* Bytes above 127 are taken as parts of names or comments, so any ASCII-based encoding works. */
#include "tokens.h"

#include <ctype.h>
#include <string.h>

bool token_is(token word, const char *spelling) {
  return word.length == strlen(spelling) && word.start &&
         memcmp(word.start, spelling, word.length) == 0;
}

static bool is_name_byte(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }

static bool ends_line(const char *at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

static void move_to(tokenizer *source, const char *place) {
  for (; source->at < place && source->at < source->end; source->at++)
    source->line += ends_line(source->at);
}

static const char *past(const tokenizer *source, const char *from, const char *mark, size_t size) {
  const char *found = memmem(from, (size_t)(source->end - from), mark, size);
  return found ? found + size : source->end;
}

/* Past `closer`, or at the end of the line. A backslash hides the next character. */
static const char *past_on_line(const tokenizer *source, const char *at, char closer) {
  for (; at < source->end && !ends_line(at); at++) {
    if (closer && *at == closer)
      return at + 1;
    if (*at == '\\' && at + 1 < source->end)
      at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
  }
  return at;
}

static const char *past_raw_string(const tokenizer *source, const char *quote) {
  char closer[20] = ")";
  size_t length = strcspn(quote + 1, "(");
  if (length > 16)
    return quote + 1;
  memcpy(closer + 1, quote + 1, length);
  closer[length + 1] = '"';
  return past(source, quote, closer, length + 2);
}

static void skip_blanks(tokenizer *source) {
  while (source->at < source->end) {
    const char *at = source->at;
    if (at[0] == '/' && at[1] == '/')
      move_to(source, past_on_line(source, at, 0));
    else if (at[0] == '/' && at[1] == '*')
      move_to(source, past(source, at + 2, "*/", 2));
    else if ((unsigned char)*at <= ' ' || (unsigned char)*at > '~' || *at == '\\')
      move_to(source, at + 1);
    else
      return;
  }
}

static bool read_include(tokenizer *source, token *result) {
  const char *at = source->at + 1;
  at += strspn(at, " \t");
  if (strncmp(at, "include", 7) != 0)
    return false;
  at += 7 + strspn(at + 7, " \t");
  if (*at != '<' && *at != '"')
    return false;
  result->kind = TOKEN_HEADER;
  result->start = at + 1;
  result->length = strcspn(at + 1, ">\"\r\n");
  move_to(source, at + result->length + 2);
  return true;
}

token next_token(tokenizer *source) {
  skip_blanks(source);
  const char *at = source->at, *end = at + 1;
  token result = {.kind = TOKEN_OTHER, .start = at, .line = source->line};
  if (at >= source->end)
    return (token){.kind = TOKEN_END, .line = source->line};
  if (*at == '#' && read_include(source, &result))
    return result;
  if (is_name_byte(*at)) {
    bool number = isdigit((unsigned char)*at);
    while (is_name_byte(*end) || (number && *end == '\'' && is_name_byte(end[1])))
      end++;
    result.kind = number ? TOKEN_OTHER : TOKEN_NAME;
    if (*end == '"' && end[-1] == 'R' && end - at <= 3) {
      result.kind = TOKEN_STRING;
      end = past_raw_string(source, end);
    }
  } else if (*at == '"' || *at == '\'') {
    result.kind = *at == '"' ? TOKEN_STRING : TOKEN_OTHER;
    end = past_on_line(source, at + 1, *at);
  } else if (strncmp(at, "<<<", 3) == 0) {
    end = at + 3;
  } else if (strncmp(at, "::", 2) == 0 || strncmp(at, "->", 2) == 0) {
    end = at + 2;
  }
  result.length = (size_t)(end - at);
  move_to(source, end);
  return result;
}
