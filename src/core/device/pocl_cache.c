/* PoCL keeps each kernel's bitcode and shared object in a folder, cache or no cache. Without one
 * that it can write, it claims to have no device, and a damaged file there ends the process. */
#include "pocl.h"
#include "src/core/base/folders.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { ROOM_NEEDED = 4 << 20 };

static char folder[PATH_MAX];

const char *cs_pocl_folder(void) { return folder; }

/* Null if it will do. */
static const char *drawback(void) {
  struct statvfs disk;
  cs_make_folders(folder);
  if (access(folder, W_OK | X_OK) != 0 || statvfs(folder, &disk) != 0)
    return "cannot be written";
  if (disk.f_flag & ST_NOEXEC)
    return "is mounted noexec";
  return disk.f_blocks && disk.f_bavail * disk.f_frsize < ROOM_NEEDED ? "is full" : NULL;
}

static bool name_folder(const char *variable, const char *within) {
  const char *base = getenv(variable);
  return base && *base && snprintf(folder, sizeof folder, "%s%s", base, within) < PATH_MAX;
}

/* What PoCL finds there it runs, so it must be this user's alone. */
static bool take_temporary_folder(void) {
  const char *base = getenv("TMPDIR");
  struct stat status;
  snprintf(folder, sizeof folder, "%s/cudashim-pocl-%u", base && *base ? base : "/tmp", geteuid());
  return !drawback() && lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* In full, since the program may move to another folder. */
static bool tell_pocl(void) {
  char full[PATH_MAX];
  if (*folder != '/' && realpath(folder, full))
    memcpy(folder, full, sizeof folder);
  const char *known = getenv("POCL_CACHE_DIR");
  return (known && strcmp(known, folder) == 0) || setenv("POCL_CACHE_DIR", folder, 1) == 0;
}

bool cs_pocl_choose_folder(void) {
  bool named = name_folder("POCL_CACHE_DIR", "") || name_folder("XDG_CACHE_HOME", "/pocl/kcache") ||
               name_folder("HOME", "/.cache/pocl/kcache");
  const char *problem = named ? drawback() : "has no name";
  if (!problem)
    return (!getenv("POCL_CACHE_DIR") && *folder == '/') || tell_pocl();
  cs_log(CS_LOG_ERRORS, "PoCL's folder %s %s", folder, problem);
  if ((name_folder("CUDASHIM_CACHE_DIR", "/pocl") && !drawback()) || take_temporary_folder())
    return tell_pocl();
  cs_say("PoCL needs a folder for its kernels, but its own %s, and %s will not do either; set "
         "POCL_CACHE_DIR",
         problem, folder);
  return false;
}

/* The table of sections comes last. */
static bool is_whole_object(int file, off_t size) {
  Elf64_Ehdr header;
  return pread(file, &header, sizeof header, 0) == sizeof header &&
         memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
         header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize <= (uint64_t)size;
}

/* After its mark come blocks, each with its kind and length. That of the names is near the end. */
static bool is_whole_bitcode(int file, off_t size) {
  enum { NAMES = 23 };
  uint32_t header[2];
  bool has_names = false;
  off_t at = sizeof *header;
  while (pread(file, header, sizeof header, at) == sizeof header && header[0] % 4 == 1) {
    has_names |= (header[0] >> 2 & 0xff) == NAMES;
    at += (off_t)sizeof header + 4 * (off_t)header[1];
  }
  return has_names && at <= size;
}

static int remove_if_damaged(const char *path, const struct stat *status, int kind,
                             struct FTW *place) {
  const char *name = path + place->base, *dot = strrchr(name, '.');
  bool is_object = dot && strcmp(dot, ".so") == 0;
  if (kind != FTW_F || !S_ISREG(status->st_mode) ||
      (is_object ? place->level < 2 : strcmp(name, "program.bc") != 0))
    return 0;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return 0;
  if (!(is_object ? is_whole_object : is_whole_bitcode)(file, status->st_size)) {
    cs_log(CS_LOG_ERRORS, "removing %s, which is damaged", path);
    unlink(path);
  }
  close(file);
  return 0;
}

typedef int visitor(const char *path, const struct stat *status, int kind, struct FTW *place);

static void walk(const char *part, visitor *visit) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/%s", folder, part) < PATH_MAX)
    nftw(path, visit, 8, FTW_PHYS);
}

/* A program's folder is named by its hash in the letters A to P, as "AB/CDE...". */
static const char letters[] = "ABCDEFGHIJKLMNOP";

static void walk_program(const unsigned char *binary, size_t size, visitor *visit) {
  enum { NAME = 40, HEADER = 128 };
  char name[NAME + 1] = "";
  for (size_t at = 0; at + NAME <= size && at < HEADER; at++) {
    memcpy(name, binary + at, NAME);
    if (strspn(name, letters) == 2 && name[2] == '/' && strspn(name + 3, letters) == NAME - 3)
      walk(name, visit);
  }
}

void cs_pocl_mend_for_binary(const unsigned char *binary, size_t size) {
  walk_program(binary, size, remove_if_damaged);
}

/* Each build of a kernel has a folder, named for the launches that it serves. */
static int link_general_build(const char *path, const struct stat *status, int kind,
                              struct FTW *place) {
  static const char general[] = "0-0-0", *const special[] = {"1-1-1-goffs0",
                                                             "1-1-1-goffs0-smallgrid"};
  (void)status;
  for (size_t i = 0; i < CS_COUNT(special); i++) {
    char link[PATH_MAX];
    if (kind == FTW_D && strcmp(path + place->base, general) == 0 &&
        snprintf(link, sizeof link, "%.*s%s", place->base, path, special[i]) < PATH_MAX &&
        symlink(general, link) != 0 && errno != EEXIST)
      cs_log(CS_LOG_ERRORS, "cannot make the link %s: %m", link);
  }
  return 0;
}

void cs_pocl_reuse_general_build(const unsigned char *binary, size_t size) {
  walk_program(binary, size, link_general_build);
}

void cs_pocl_mend_all(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static size_t done;
  pthread_mutex_lock(&lock);
  for (; done < 256; done++)
    walk((char[]){letters[done / 16], letters[done % 16], 0}, remove_if_damaged);
  pthread_mutex_unlock(&lock);
}
