/* `cudashim scan` has clang preprocess each source as the host and as the device see it, and looks
 * through what is left. With no compile_commands.json, a header that is not found is looked for in
 * the tree, and the headers that no source includes are read by themselves at the end. */
#include "scan.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HOST, DEVICE, SIDES };

/* Host code goes the same way, with what marks it as CUDA taken back after the prelude. */
static pid_t start_preprocessing(const source *unit, int side) {
  const char *undo = scratch_path(format("undo-%d.h", side));
  const char *text = side == DEVICE  ? ""
                     : unit->is_cuda ? "#undef __CUDA_ARCH__\n"
                                     : "#undef __CUDA_ARCH__\n#undef __CUDACC__\n#undef __NVCC__\n";
  write_whole(undo, text, strlen(text));
  process run = {.out = scratch_path(format("side-%d", side)),
                 .err = scratch_path(format("messages-%d", side))};
  ADD(&run.argv, tree_path("bin/cudashim-cc"), "-E", "-x", "cu", "-include", undo);
  list_extend(&run.argv, unit->flags);
  if (ends_with(unit->path, ".c"))
    ADD(&run.argv, "-std=c++17");
  ADD(&run.argv, "-Xcompiler", "-Wp\\,-dI,-Wp\\,-dD", unit->path);
  return start_process(run);
}

static size_t common_length(const char *a, const char *b) {
  size_t length = 0;
  while (a[length] && a[length] == b[length])
    length++;
  return length;
}

/* Adds the folder in which the nearest file of that name lies. False if that is nothing new. */
static bool add_folder_for(source *unit, const char *header, List tree) {
  const char *ending = format("/%s", header), *best = NULL;
  for (size_t i = 0; i < tree.count; i++)
    if (ends_with(tree.strings[i], ending) &&
        (!best || common_length(tree.strings[i], unit->path) > common_length(best, unit->path)))
      best = tree.strings[i];
  const char *flag = best ? format("-I%.*s/", (int)(strlen(best) - strlen(ending)), best) : NULL;
  if (!flag || list_has(unit->flags, flag))
    return false;
  list_add(&unit->flags, flag);
  return true;
}

/* False if it could not be read at all. */
static bool scan(source *unit, List tree) {
  if (chdir(unit->folder) != 0 || access(unit->path, R_OK) != 0) {
    report("error", "cannot read %s, or enter %s", shown_path(unit->path), unit->folder);
    return false;
  }
  int sides = unit->is_cuda ? SIDES : 1;
  List unfound;
  for (bool again = true; again;) {
    pid_t children[SIDES];
    for (int side = 0; side < sides; side++)
      children[side] = start_preprocessing(unit, side);
    unfound = (List){0};
    for (int side = 0; side < sides; side++) {
      finish_process(children[side]);
      add_unfound_headers(unit, scratch_path(format("side-%d", side)), &unfound);
    }
    again = false;
    for (size_t i = 0; unit->guessed && i < unfound.count; i++)
      again |= add_folder_for(unit, unfound.strings[i], tree);
  }
  for (int side = 0; side < sides; side++)
    if (!report_uses(unit, scratch_path(format("side-%d", side)),
                     !unfound.count && !unit->is_header)) {
      report("error", "cannot preprocess %s:\n%s", shown_path(unit->path),
             read_whole(scratch_path(format("messages-%d", side)), MAX_FILE_BYTES).bytes);
      return false;
    }
  static List said;
  for (size_t i = 0; i < unfound.count; i++)
    if (!list_has(said, unfound.strings[i])) {
      list_add(&said, unfound.strings[i]);
      report("warning", "%s includes %s, which was not found", shown_path(unit->path),
             unfound.strings[i]);
    }
  return true;
}

int scan_command(List words) {
  bool complete = true;
  List tree = {0}, units = {0};
  begin_findings(words);
  for (size_t i = 0; i < words.count; i++) {
    List built =
        exists(words.strings[i]) ? sources_in_database(resolved(".", words.strings[i])) : (List){0};
    List files = built.count ? (List){0} : files_below(words.strings[i], &complete);
    list_extend(&units, built);
    list_extend(&tree, files);
    for (size_t k = 0; k < files.count; k++)
      list_add(&units, guess_source(files.strings[k]));
  }
  for (int headers = 0; headers < 2; headers++)
    for (size_t i = 0; i < units.count; i++) {
      source *unit = units.items[i];
      if (unit->is_header == headers && !(headers && was_read(unit->path)))
        complete &= scan(unit, tree);
    }
  size_t findings = count_findings(), files = count_files_read();
  fflush(stdout);
  fprintf(stderr, "cudashim scan: %zu unsupported use%s in %zu file%s\n", findings,
          findings == 1 ? "" : "s", files, files == 1 ? "" : "s");
  return complete ? findings > 0 : EXIT_USAGE;
}
