/* One stage is one run of a tool. This is where --verbose, --dryrun and --keep take effect. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As nvcc does, with files in double quotes: configure scripts pick its link line apart. */
const char *shown_word(const char *word, bool is_file) {
  if (!is_file && equal(word, quoted(word)))
    return word;
  return strpbrk(word, "\"$`\\!") ? quoted(word) : format("\"%s\"", word);
}

bool announce(const request *job, List argv) {
  if (job->verbose || job->dry_run) {
    List shown = {0};
    for (size_t i = 0; i < argv.count; i++)
      list_add(&shown, shown_word(argv.strings[i], ends_with(argv.strings[i], ".o") ||
                                                       (i && equal(argv.strings[i - 1], "-o"))));
    fprintf(stderr, "#$ %s\n", join(shown, " "));
  }
  return !job->dry_run;
}

void require_success(const char *tool, int status) {
  if (status > 128)
    fatal("%s was stopped by a signal: %s", tool, strsignal(status - 128));
  if (status)
    exit(1);
}

void run_stage(const request *job, List argv) {
  if (announce(job, argv))
    require_success(argv.strings[0], finish_process(start_process((process){.argv = argv})));
}

const char *intermediate(const request *job, const char *source, const char *suffix) {
  static List taken;
  const char *stem = format("%.200s", without_extension(base_name(source)));
  const char *name = format("%s%s", stem, suffix);
  for (int number = 2; list_has(taken, name); number++)
    name = format("%s-%d%s", stem, number, suffix);
  list_add(&taken, name);
  if (!job->keep)
    return scratch_path(name);
  return format("%s/%s", job->keep_folder ? job->keep_folder : ".", name);
}

void finish_output(const request *job, const char *made, const char *output) {
  if (job->dry_run)
    return;
  if (output && !equal(output, "-")) {
    deliver(made, output);
    return;
  }
  contents whole = read_whole(made, MAX_MODULE_BYTES);
  if (fwrite(whole.bytes, 1, whole.size, stdout) != whole.size || fflush(stdout) != 0)
    fatal("cannot write to the standard output");
}
