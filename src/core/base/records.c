/* A faulty kernel can write anything here, so no byte is trusted. The user's format never reaches
 * the C library: each conversion is taken apart and rebuilt for an argument of a known type. */
#include "records.h"

#include "src/module_format.h"

#include <stdlib.h>

enum { MAX_FIELD = 1 << 16 };

/* After a read past the end, `failed` is set and all reads give zeros and empty strings. */
typedef struct {
  const unsigned char *at;
  size_t left;
  bool failed;
} reader;

static const unsigned char *take(reader *from, size_t size) {
  static const unsigned char zeros[8];
  from->failed |= size > from->left;
  if (from->failed)
    return zeros;
  from->left -= size;
  from->at += size;
  return from->at - size;
}

static uint64_t read_value(reader *from) {
  uint64_t value;
  memcpy(&value, take(from, sizeof value), sizeof value);
  return value;
}

static const char *read_string(reader *from) {
  return (const char *)take(from, strnlen((const char *)from->at, from->left) / 8 * 8 + 8);
}

/* A width or a precision: `*`, or digits. */
static int read_field(const char **format, reader *from) {
  long value = 0;
  if (**format == '*') {
    value = (int32_t)read_value(from);
    ++*format;
  } else {
    for (; **format >= '0' && **format <= '9'; ++*format)
      value = value > MAX_FIELD ? value : 10 * value + (**format - '0');
  }
  return labs(value) > MAX_FIELD ? (value < 0 ? -MAX_FIELD : MAX_FIELD) : (int)value;
}

typedef struct {
  char flags[8];
  int width, precision, bits;
  char letter;
} conversion;

/* `format` is just past the percent sign, and is left at the conversion's letter. */
static conversion parse(const char **format, reader *from) {
  conversion parsed = {.precision = -1, .bits = 32};
  for (size_t count = 0; **format && strchr("-+ #0'", **format); ++*format)
    if (!strchr(parsed.flags, **format))
      parsed.flags[count++] = **format;
  parsed.width = read_field(format, from);
  if (**format == '.') {
    ++*format;
    parsed.precision = read_field(format, from);
  }
  for (; **format && strchr("hljztL", **format); ++*format)
    if (**format == 'h')
      parsed.bits = parsed.bits == 16 ? 8 : 16;
    else if (**format != 'L')
      parsed.bits = 64;
  parsed.letter = **format;
  return parsed;
}

static void print_conversion(const conversion *parsed, reader *from, FILE *out) {
  char letter = parsed->letter, format[sizeof parsed->flags + 8];
  bool integer = strchr("diouxX", letter);
  snprintf(format, sizeof format, "%%%s*.*%s%c", parsed->flags, integer ? "ll" : "", letter);
  if (letter == 's') {
    fprintf(out, format, parsed->width, parsed->precision, read_string(from));
    return;
  }
  uint64_t value = read_value(from);
  int unused = 64 - parsed->bits;
  double real;
  memcpy(&real, &value, sizeof real);
  if (letter == 'd' || letter == 'i')
    fprintf(out, format, parsed->width, parsed->precision, (long long)(value << unused) >> unused);
  else if (integer)
    fprintf(out, format, parsed->width, parsed->precision,
            (unsigned long long)(value << unused >> unused));
  else if (letter == 'c')
    fprintf(out, format, parsed->width, -1, (int)(value & 255));
  else if (letter == 'p')
    fprintf(out, format, parsed->width, -1, (void *)value);
  else
    fprintf(out, format, parsed->width, parsed->precision, real);
}

static void print_formatted(reader *from, FILE *out) {
  const char *format = read_string(from);
  while (*format && !from->failed) {
    size_t plain = strcspn(format, "%");
    fwrite(format, 1, plain, out);
    format += plain;
    if (!*format)
      return;
    const char *start = format++;
    conversion parsed = parse(&format, from);
    if (parsed.letter == '%') {
      fputc('%', out);
    } else if (parsed.letter && strchr("diouxXcspaAeEfFgG", parsed.letter)) {
      print_conversion(&parsed, from, out);
    } else {
      fputs(start, out);
      return;
    }
    format++;
  }
}

static void print_assertion(reader *from, FILE *err) {
  unsigned numbers[7];
  for (int i = 0; i < 7; i++)
    numbers[i] = read_value(from);
  const char *file = read_string(from), *function = read_string(from),
             *expression = read_string(from);
  fprintf(err, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
          numbers[6], function, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4],
          numbers[5], expression);
}

bool cs_records_print(const unsigned char *records, size_t size, FILE *out, FILE *err) {
  const char *last_message = "";
  bool good = true;
  flockfile(out);
  while (size && good) {
    cs_record record = {0};
    if (size >= sizeof record)
      memcpy(&record, records, sizeof record);
    if (record.size < sizeof record || record.size > size)
      break;
    reader items = {.at = records + sizeof record, .left = record.size - sizeof record};
    if (record.kind == CS_RECORD_PRINTF) {
      print_formatted(&items, out);
    } else if (record.kind == CS_RECORD_ASSERT) {
      print_assertion(&items, err);
    } else if (record.kind == CS_RECORD_MESSAGE) {
      /* Every thread of a grid may have the same complaint. */
      const char *message = read_string(&items);
      if (strcmp(message, last_message) != 0)
        fprintf(err, "cudashim: %s\n", message);
      last_message = message;
    } else {
      good = false;
    }
    good &= !items.failed;
    records += record.size;
    size -= record.size;
  }
  funlockfile(out);
  return good && !size;
}
