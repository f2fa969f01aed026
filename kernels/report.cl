/* printf and assert. A thread copies all that the message needs into one record of the status
 * block, and the host formats it. Each record is walked twice: to measure it, and to write it. */
#ifndef CUDASHIM_REPORT_CL
#define CUDASHIM_REPORT_CL
#include <cudashim/handle.cl>
#include <cudashim/index.cl>

#define CS_REPORT_FUNCTION static __attribute__((noinline))

typedef struct {
  global uchar *record; /* null while measuring */
  uint size, limit;
} cs_report_t;

CS_REPORT_FUNCTION uchar cs_report_read(cs_context_t *context, ulong pointer) {
  ulong cs_local_shift = context->local_shift, cs_private_shift = context->private_shift;
  if (CS_SPACE(pointer) == 1)
    return *CS_UNTAG_local(pointer);
  if (CS_SPACE(pointer) == 2)
    return *CS_UNTAG_private(pointer);
  return *cs_handle_resolve(context, pointer, 1);
}

CS_FUNCTION void cs_report_byte(cs_report_t *out, uchar byte) {
  if (out->size < out->limit)
    out->record[out->size] = byte;
  out->size++;
}

CS_FUNCTION void cs_report_value(cs_report_t *out, ulong value) {
  if (out->size < out->limit)
    *(global cs_ulong *)(out->record + out->size) = value;
  out->size += 8;
}

CS_REPORT_FUNCTION void cs_report_string(cs_context_t *context, cs_report_t *out, ulong string,
                                         uint longest) {
  if (!string) {
    cs_report_value(out, 0x296c6c756e28UL); /* "(null)" */
    return;
  }
  uchar byte;
  for (uint i = 0; i < longest && (byte = cs_report_read(context, string + i)); i++)
    cs_report_byte(out, byte);
  do
    cs_report_byte(out, 0);
  while (out->size % 8);
}

/* Takes the next argument, which lies at its natural alignment. */
CS_FUNCTION ulong cs_report_argument(cs_context_t *context, ulong arguments, uint *used,
                                     uint bytes) {
  ulong value = 0;
  *used = (*used + bytes - 1) & -bytes;
  for (uint i = 0; arguments && i < bytes; i++)
    value |= (ulong)cs_report_read(context, arguments + *used + i) << 8 * i;
  *used += bytes;
  return value;
}

/* For a letter, whether its bit is in a set made with CS_LETTER. */
#define CS_LETTER(c) (1UL << ((c) - 'A'))
#define CS_IS(c, set) ((c) >= 'A' && (c) <= 'z' && (set) >> ((c) - 'A') & 1)
#define CS_BOTH_CASES(c) (CS_LETTER(c) | CS_LETTER((c) - 'a' + 'A'))
#define CS_REALS (CS_BOTH_CASES('a') | CS_BOTH_CASES('e') | CS_BOTH_CASES('f') | CS_BOTH_CASES('g'))
#define CS_INTEGERS                                                                                \
  (CS_LETTER('d') | CS_LETTER('i') | CS_LETTER('o') | CS_LETTER('u') | CS_BOTH_CASES('x') |        \
   CS_LETTER('c'))
#define CS_LONG_SIZES (CS_LETTER('l') | CS_LETTER('j') | CS_LETTER('z') | CS_LETTER('t'))

/* Returns how many arguments the format takes. */
CS_REPORT_FUNCTION uint cs_report_items(cs_context_t *context, cs_report_t *out, ulong format,
                                        ulong arguments) {
  const uint unlimited = 1 << 24;
  cs_report_string(context, out, format, unlimited);
  uint count = 0, used = 0, precision = unlimited;
  bool converting = false, in_precision = false, is_long = false;
  for (uchar c; (c = cs_report_read(context, format++));) {
    if (!converting || c == '%') {
      converting = !converting && c == '%';
      in_precision = is_long = false;
      precision = unlimited;
    } else if (c == '.') {
      in_precision = true;
      precision = 0;
    } else if (c >= '0' && c <= '9') {
      precision = in_precision ? min(precision * 10 + (c - '0'), unlimited) : precision;
    } else if (CS_IS(c, CS_LONG_SIZES)) {
      is_long = true;
    } else if (c == '*' || CS_IS(c, CS_INTEGERS | CS_REALS | CS_LETTER('p') | CS_LETTER('s'))) {
      bool is_short = c == '*' || c == 'c' || (CS_IS(c, CS_INTEGERS) && !is_long);
      ulong value = cs_report_argument(context, arguments, &used, is_short ? 4 : 8);
      if (c == 's')
        cs_report_string(context, out, value, precision);
      else
        cs_report_value(out, value);
      precision = in_precision ? min((uint)value, unlimited) : precision;
      converting = c == '*';
      count++;
    } else if (c != '-' && c != '+' && c != ' ' && c != '#' && c != '\'' && c != 'h' && c != 'L') {
      break;
    }
  }
  return count;
}

/* Ends the measuring. Returns false if there is no room. */
CS_FUNCTION bool cs_report_begin(cs_context_t *context, cs_report_t *out, uint kind) {
  out->record = cs_status_record(context->status, kind, out->size);
  out->limit = out->size;
  out->size = 8;
  return out->record != 0;
}

CS_REPORT_FUNCTION uint cs_report_printf(cs_context_t *context, ulong format, ulong arguments) {
  if (!format)
    return -1;
  cs_report_t out = {0, 8, 0};
  uint count;
  do
    count = cs_report_items(context, &out, format, arguments);
  while (!out.record && cs_report_begin(context, &out, CS_RECORD_PRINTF));
  return count;
}

CS_REPORT_FUNCTION void cs_report_failure(cs_context_t *context, uint4 block, uint4 thread,
                                          ulong4 strings) {
  cs_status_raise(context->status, CS_ASSERT);
  ulong values[] = {block.x,  block.y,  block.z,   thread.x,  thread.y,
                    thread.z, thread.w, strings.x, strings.y, strings.z};
  cs_report_t out = {0, 8, 0};
  do
    for (uint i = 0; i < 10; i++)
      if (i < 7)
        cs_report_value(&out, values[i]);
      else
        cs_report_string(context, &out, values[i], 1 << 16);
  while (!out.record && cs_report_begin(context, &out, CS_RECORD_ASSERT));
}

#define cs_report_assert(context, expression, file, line, function)                                \
  cs_report_failure(context, (uint4)(cs_index_block(0), cs_index_block(1), cs_index_block(2), 0),  \
                    (uint4)(cs_index_thread(0), cs_index_thread(1), cs_index_thread(2), line),     \
                    (ulong4)(file, function, expression, 0))

#endif
