/* `cudashim smi`, which is also nvidia-smi where the machine has none. Build scripts and programs
 * run that to find the devices, and read what it prints, so the forms are its own. OpenCL has no
 * sensors, and they read as on a card that lacks them. */
#include "tool.h"

#include <cuda_runtime_shim.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum { INDEX, COUNT, NAME, UUID, CAPABILITY, DRIVER, TOTAL, USED, FREE, SENSOR } Fact;

static const struct {
  const char *names, *title, *unit;
  Fact fact;
} fields[] = {
    {"index", NULL, NULL, INDEX},
    {"count", NULL, NULL, COUNT},
    {"name gpu_name", "Product Name", NULL, NAME},
    {"uuid gpu_uuid", "GPU UUID", NULL, UUID},
    {"compute_cap", NULL, NULL, CAPABILITY},
    {"driver_version", "Driver Version", NULL, DRIVER},
    {"memory.total", "Total", "MiB", TOTAL},
    {"memory.used", "Used", "MiB", USED},
    {"memory.free", "Free", "MiB", FREE},
    {"temperature.gpu", "GPU Current Temp", NULL, SENSOR},
    {"utilization.gpu", NULL, "%", SENSOR},
    {"utilization.memory", NULL, "%", SENSOR},
    {"fan.speed", "Fan Speed", "%", SENSOR},
    {"power.draw", "Power Draw", "W", SENSOR},
};

typedef struct {
  enum { SUMMARY, LIST, REPORT, TABLE } form;
  List columns, devices, style;
  unsigned seconds;
} Query;

static void require(cudaError_t error) {
  if (error)
    fatal("%s. `cudashim doctor` looks for the cause", RUNTIME(cudaGetErrorString)(error));
}

static int device_count(void) {
  int count;
  require(RUNTIME(cudaGetDeviceCount)(&count));
  return count;
}

static const char *uuid_of(const struct cudaDeviceProp *properties) {
  Text text = {0};
  text_print(&text, "GPU");
  for (int i = 0; i < 16; i++)
    text_print(&text, "%s%02x", !i || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
               properties->uuid.bytes[i] & 0xff);
  return text_string(&text);
}

/* Null for a sensor. */
static const char *value_of(int device, Fact fact) {
  struct cudaDeviceProp properties;
  size_t left = 0, total = 0;
  require(RUNTIME(cudaGetDeviceProperties)(&properties, device));
  if (fact == TOTAL || fact == USED || fact == FREE) {
    require(RUNTIME(cudaSetDevice)(device));
    require(RUNTIME(cudaMemGetInfo)(&left, &total));
  }
  const char *const values[] = {[INDEX] = format("%d", device),
                                [COUNT] = format("%d", device_count()),
                                [NAME] = format("%s", properties.name),
                                [UUID] = uuid_of(&properties),
                                [CAPABILITY] = format("%d.%d", properties.major, properties.minor),
                                [DRIVER] = CUDASHIM_VERSION,
                                [TOTAL] = format("%zu", total >> 20),
                                [USED] = format("%zu", (total - left) >> 20),
                                [FREE] = format("%zu", left >> 20),
                                [SENSOR] = NULL};
  return values[fact];
}

static size_t field_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    if (list_has(split(fields[i].names, " "), name))
      return i;
  fatal("%s is not a field that can be queried here", quoted(name));
}

static const char *shown(int device, size_t field, bool with_unit, const char *absent) {
  const char *value = value_of(device, fields[field].fact), *unit = fields[field].unit;
  return !value ? absent : with_unit && unit ? format("%s %s", value, unit) : value;
}

static void print_header(const Query *query) {
  List cells = {0};
  for (size_t i = 0; i < query->columns.count; i++) {
    const char *name = query->columns.strings[i], *unit = fields[field_named(name)].unit;
    list_add(&cells, unit ? format("%s [%s]", name, unit) : name);
  }
  if (query->form == TABLE && !list_has(query->style, "noheader"))
    puts(join(cells, ", "));
  if (query->form == SUMMARY)
    printf("cudashim %s   CUDA Version: %d.%d\n", CUDASHIM_VERSION, CUDART_VERSION / 1000,
           CUDART_VERSION % 1000 / 10);
}

static void print_device(const Query *query, int device) {
  if (query->form == TABLE) {
    List cells = {0};
    for (size_t i = 0; i < query->columns.count; i++)
      list_add(&cells, shown(device, field_named(query->columns.strings[i]),
                             !list_has(query->style, "nounits"), "[N/A]"));
    puts(join(cells, ", "));
    return;
  }
  printf("GPU %d: %s (UUID: %s)\n", device, value_of(device, NAME), value_of(device, UUID));
  for (size_t i = 0; query->form == REPORT && i < COUNT_OF(fields); i++)
    if (fields[i].title)
      printf("        %-34s: %s\n", fields[i].title, shown(device, i, true, "N/A"));
}

static void print_devices(const Query *query) {
  for (int device = 0, count = device_count(); device < count; device++)
    if (!query->devices.count || list_has(query->devices, value_of(device, INDEX)) ||
        list_has(query->devices, value_of(device, UUID)))
      print_device(query, device);
}

static void check_devices(const Query *query) {
  List known = {0};
  for (int device = 0, count = device_count(); device < count; device++)
    ADD(&known, value_of(device, INDEX), value_of(device, UUID));
  for (size_t i = 0; i < query->devices.count; i++)
    if (!list_has(known, query->devices.strings[i]))
      fatal("there is no device %s", quoted(query->devices.strings[i]));
}

static Query read_query(List words) {
  static const struct option known[] = {
      {"list-gpus", no_argument, NULL, 'L'},       {"query", no_argument, NULL, 'q'},
      {"query-gpu", required_argument, NULL, 'Q'}, {"format", required_argument, NULL, 'F'},
      {"id", required_argument, NULL, 'i'},        {"loop", required_argument, NULL, 'l'},
      {"display", required_argument, NULL, 'd'},   {0}};
  List argv = {0};
  list_add(&argv, program_name);
  list_extend(&argv, words);
  Query query = {0};
  for (int letter; (letter = getopt_long((int)argv.count, (char *const *)argv.strings,
                                         "Lqi:l:d:", known, NULL)) != -1;)
    switch (letter) {
    case 'L':
    case 'q':
      query.form = letter == 'L' ? LIST : REPORT;
      break;
    case 'Q':
      query.form = TABLE;
      query.columns = split(optarg, ", ");
      break;
    case 'F':
      query.style = split(optarg, ", ");
      break;
    case 'i':
      query.devices = split(optarg, ",");
      break;
    case 'l':
      query.seconds = (unsigned)strtoul(optarg, NULL, 10);
      break;
    case 'd': /* The report is short, and so always whole. */
      break;
    default:
      fatal("only queries of the devices are supported");
    }
  if ((size_t)optind < argv.count)
    fatal("%s is not supported, only queries of the devices", quoted(argv.strings[optind]));
  return query;
}

int smi_command(List words) {
  Query query = read_query(words);
  check_devices(&query);
  print_header(&query);
  do
    print_devices(&query);
  while (query.seconds && fflush(stdout) == 0 && sleep(query.seconds) == 0);
  return 0;
}
