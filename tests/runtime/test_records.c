/* The formatting of device output, against the C library's for the same format. */
#include "src/core/base/records.h"
#include "src/module_format.h"
#include "tests/support/support.h"

#include <stdlib.h>

static unsigned char record[512];
static uint32_t size = sizeof(cs_record);

static void put(const void *bytes, size_t count) {
  memcpy(record + size, bytes, count);
  size += (count + 7) / 8 * 8;
}

static void string(const char *text) { put(text, strlen(text) + 1); }
static void integer(uint64_t value) { put(&value, sizeof value); }
static void real(double value) { put(&value, sizeof value); }

static void expect_text(bool well_formed, const char *wanted) {
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  memcpy(record, &(cs_record){size, CS_RECORD_PRINTF}, sizeof(cs_record));
  ck_assert_int_eq(cs_records_print(record, size, out, stderr), well_formed);
  fclose(out);
  ck_assert_str_eq(text, wanted);
  free(text);
}

START_TEST(only_long_conversions_read_the_upper_half) {
  string("%d %u %hd %hhx %ld %#zx %c %p");
  for (int i = 0; i < 8; i++)
    integer(0x12345678fffffe41);
  expect_text(
      true, "-447 4294966849 -447 41 1311768469162688065 0x12345678fffffe41 A 0x12345678fffffe41");
}
END_TEST

START_TEST(fields_come_from_stars) {
  string("[%*d] [%-+8.*f] [%.*s] [%05d] [%.0e] 100%%");
  integer((uint32_t)-4), integer(7), integer(2), real(3.14159), integer(3), string("harbour");
  integer(42), real(2500);
  expect_text(true, format("[%*d] [%-+8.*f] [%.*s] [%05d] [%.0e] 100%%", -4, 7, 2, 3.14159, 3,
                           "harbour", 42, 2500.0));
}
END_TEST

START_TEST(an_unknown_conversion_ends_the_formatting) {
  string("%d %n %s");
  integer(1);
  expect_text(true, "1 %n %s");
}
END_TEST

START_TEST(missing_items_are_noticed) {
  string("a%sb");
  expect_text(false, "a");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, only_long_conversions_read_the_upper_half);
  tcase_add_test(tests, fields_come_from_stars);
  tcase_add_test(tests, an_unknown_conversion_ends_the_formatting);
  tcase_add_test(tests, missing_items_are_noticed);
}
