/* The helpers are compiled into the library, so a program that includes them needs no files at run
 * time. #line directives keep the driver's messages pointing at the right place. */
#include "includes.h"

#include "kernels/helpers.h"
#include "src/core/base/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HELPERS = 128 };

const char *cs_helper_text(const char *name, size_t length) {
  for (const cs_helper_file *file = cs_helper_files; file->name; file++)
    if (strlen(file->name) == length && memcmp(file->name, name, length) == 0)
      return file->text;
  return NULL;
}

/* Helpers have include guards. One is still repeated for each of the user's own includes, since an
 * earlier one may have been under #if 0. */
typedef struct {
  const char *texts[MAX_HELPERS];
  size_t count;
} seen_helpers;

static bool first_sight(seen_helpers *seen, const char *text) {
  for (size_t i = 0; i < seen->count; i++)
    if (seen->texts[i] == text)
      return false;
  if (seen->count == MAX_HELPERS)
    return false;
  seen->texts[seen->count++] = text;
  return true;
}

/* The helper that a line includes, and where its name is. */
static const char *included_helper(const char *line, const char **name, size_t *length) {
  static const char *const words[] = {"#", "include"}, folder[] = "cudashim/";
  for (size_t i = 0; i < CS_COUNT(words); i++) {
    line += strspn(line, " \t");
    if (strncmp(line, words[i], strlen(words[i])) != 0)
      return NULL;
    line += strlen(words[i]);
  }
  line += strspn(line, " \t");
  if ((*line != '<' && *line != '"') || strncmp(line + 1, folder, strlen(folder)) != 0)
    return NULL;
  *name = line + 1 + strlen(folder);
  *length = strcspn(*name, ">\"\n");
  return cs_helper_text(*name, *length);
}

static void mark_line(FILE *out, size_t number, const char *title, size_t length) {
  fprintf(out, "#line %zu \"", number);
  for (size_t i = 0; i < length; i++)
    fputc((unsigned char)title[i] < ' ' || strchr("\"\\?", title[i]) ? '_' : title[i], out);
  fputs("\"\n", out);
}

/* Whether a block comment is open at the line's end. */
static bool ends_in_comment(const char *line, size_t length, bool open) {
  for (size_t i = 0; i + 1 < length; i++) {
    if (!open && line[i] == '/' && line[i + 1] == '/')
      break;
    if (!open && line[i] == '"') {
      for (i++; i < length && line[i] != '"'; i++)
        i += line[i] == '\\';
    } else if (line[i] == (open ? '*' : '/') && line[i + 1] == (open ? '/' : '*')) {
      open = !open;
      i++;
    }
  }
  return open;
}

static void expand(FILE *out, const char *title, size_t title_length, const char *text,
                   seen_helpers *seen) {
  mark_line(out, 1, title, title_length);
  bool in_comment = false;
  for (size_t number = 1; *text; number++) {
    size_t length = strcspn(text, "\n"), name_length = 0, skipped = 0;
    const char *name = NULL,
               *helper = in_comment ? NULL : included_helper(text, &name, &name_length);
    if (helper) {
      seen_helpers own = {0}, *so_far = seen ? seen : &own;
      if (first_sight(so_far, helper))
        expand(out, name, name_length, helper, so_far);
      mark_line(out, number, title, title_length);
      skipped = name + name_length - text;
      skipped += skipped < length;
    }
    fwrite(text + skipped, 1, length - skipped, out);
    fputc('\n', out);
    in_comment = ends_in_comment(text, length, in_comment);
    text += length + (text[length] == '\n');
  }
}

char *cs_expand_includes(const char *title, const char *source) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (strncmp(source, byte_order_mark, strlen(byte_order_mark)) == 0)
    source += strlen(byte_order_mark);
  char *text = NULL;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (!out)
    return NULL;
  expand(out, title, strlen(title), source, NULL);
  bool failed = ferror(out);
  if (fclose(out) != 0 || failed) {
    free(text);
    return NULL;
  }
  return text;
}
