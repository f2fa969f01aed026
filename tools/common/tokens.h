/* C++ source as tokens, without preprocessing: enough to find names outside comments and strings.
 */
#ifndef TOOLS_COMMON_TOKENS_H
#define TOOLS_COMMON_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_STRING, TOKEN_HEADER, TOKEN_OTHER } token_kind;

/* A TOKEN_HEADER is a whole #include line, and its text is the header's name. */
typedef struct {
  token_kind kind;
  const char *start;
  size_t length;
  long line;
} token;

typedef struct {
  const char *at, *end; /* a NUL stands at `end` */
  long line;
} tokenizer;

token next_token(tokenizer *source);
bool token_is(token word, const char *spelling);

#endif
