/* One file an entry, named by a hash of its key. The file holds the whole key, so a collision is
 * only a miss, and a checksum, so damage is too. It appears by rename, which makes locks needless.
 * Using an entry renews its date, and the oldest go when the folder outgrows its limit. */
#include "cache.h"

#include "src/core/base/folders.h"
#include "src/module_format.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HASH_DIGITS = 16, DEFAULT_MIB = 1024, ABANDONED_SECONDS = 3600 };

#define SUFFIX ".kernel"
#define TEMPORARY_SUFFIX ".part-"

typedef struct {
  uint64_t key_size, data_size, checksum;
} trailer;

typedef struct {
  char name[HASH_DIGITS + sizeof TEMPORARY_SUFFIX + 6];
  struct timespec used;
  size_t size;
  bool temporary;
} entry;

static char folder[PATH_MAX - 64];
static size_t limit;

static void configure_once(void) {
  const char *own = getenv("CUDASHIM_CACHE_DIR"), *base = getenv("XDG_CACHE_HOME"),
             *home = getenv("HOME"), *mib = getenv("CUDASHIM_CACHE_SIZE");
  int length = 0;
  if (own && *own)
    length = snprintf(folder, sizeof folder, "%s", own);
  else if (base && *base == '/')
    length = snprintf(folder, sizeof folder, "%s/cudashim", base);
  else if (home && *home)
    length = snprintf(folder, sizeof folder, "%s/.cache/cudashim", home);
  if (length < 0 || (size_t)length >= sizeof folder)
    *folder = 0;
  limit = (size_t)DEFAULT_MIB << 20;
  if (mib && *mib) {
    char *end;
    unsigned long long value = strtoull(mib, &end, 10);
    if (*end || value > SIZE_MAX >> 20)
      cs_say("CUDASHIM_CACHE_SIZE must be a number of MiB, not %s", mib);
    else
      limit = value << 20;
  }
}

static bool configure(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, configure_once);
  return *folder;
}

bool cs_cache_is_on(void) { return configure() && limit; }

char *cs_cache_key(const cs_device *device, const char *what, const char *options,
                   const char *source) {
  /* Either could bring in a file whose changes we would not see. */
  bool reads_files = strstr(options, "-I") || strstr(source, "#include \"");
  char *key;
  if (!cs_cache_is_on() || device->can.checker || reads_files ||
      asprintf(&key, "%s\n%s\n%s\n%s\n%s\n%s\n%zu %s\n%s", what, CUDASHIM_VERSION,
               device->platform_name, device->name, device->version, device->driver,
               strlen(options), options, source) < 0)
    return NULL;
  return key;
}

static void path_of(const char *key, const char *suffix, char path[PATH_MAX]) {
  snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%s", folder,
           cs_module_checksum((const unsigned char *)key, strlen(key)), suffix);
}

/* The file is the data, the key and the trailer. */
static bool intact(const unsigned char *bytes, size_t file_size, const char *key, size_t *size) {
  trailer end;
  memcpy(&end, bytes + file_size - sizeof end, sizeof end);
  size_t body = file_size - sizeof end;
  *size = end.data_size;
  return end.key_size == strlen(key) && end.key_size <= body &&
         end.data_size == body - end.key_size &&
         memcmp(bytes + end.data_size, key, end.key_size) == 0 &&
         end.checksum == cs_module_checksum(bytes, end.data_size);
}

void *cs_cache_load(const char *key, size_t *size) {
  if (!key)
    return NULL;
  char path[PATH_MAX];
  path_of(key, SUFFIX, path);
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return NULL;
  struct stat status;
  unsigned char *bytes = NULL;
  /* An entry is code that this process will run, so another user's is not trusted. */
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
      (status.st_uid == geteuid() || status.st_uid == 0) &&
      (size_t)status.st_size > sizeof(trailer) && (size_t)status.st_size <= limit)
    bytes = malloc(status.st_size);
  if (bytes && read(file, bytes, status.st_size) == status.st_size &&
      intact(bytes, status.st_size, key, size)) {
    bytes[*size] = 0;
    futimens(file, NULL);
  } else {
    free(bytes);
    bytes = NULL;
  }
  close(file);
  return bytes;
}

/* Lists our own files only, since the folder may be one that the user named. */
static cudaError_t list_entries(DIR *directory, int descriptor, entry **entries, size_t *count) {
  size_t capacity = 0;
  for (const struct dirent *file; (file = readdir(directory));) {
    const char *name = file->d_name;
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS || strlen(name) >= sizeof(*entries)->name)
      continue;
    bool temporary = strncmp(name + HASH_DIGITS, TEMPORARY_SUFFIX, strlen(TEMPORARY_SUFFIX)) == 0;
    struct stat status;
    if ((!temporary && strcmp(name + HASH_DIGITS, SUFFIX) != 0) ||
        fstatat(descriptor, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    if (*count == capacity) {
      capacity = 2 * capacity + 64;
      entry *grown = realloc(*entries, capacity * sizeof *grown);
      if (!grown)
        return cudaErrorMemoryAllocation;
      *entries = grown;
    }
    entry *added = &(*entries)[(*count)++];
    *added = (entry){.used = status.st_mtim, .size = status.st_size, .temporary = temporary};
    memcpy(added->name, name, strlen(name) + 1);
  }
  return cudaSuccess;
}

static int newest_first(const void *left, const void *right) {
  const struct timespec *a = &((const entry *)left)->used, *b = &((const entry *)right)->used;
  if (a->tv_sec != b->tv_sec)
    return a->tv_sec < b->tv_sec ? 1 : -1;
  return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

/* Keeps the newest entries that fit in `keep` bytes, and counts them. */
static cudaError_t sweep(size_t keep, cudashimCacheInfo *kept) {
  DIR *directory = opendir(folder);
  if (!directory)
    return errno == ENOENT ? cudaSuccess : cudaErrorOperatingSystem;
  entry *entries = NULL;
  size_t count = 0, total = 0;
  int descriptor = dirfd(directory);
  cudaError_t error = descriptor < 0 ? cudaErrorOperatingSystem
                                     : list_entries(directory, descriptor, &entries, &count);
  if (count)
    qsort(entries, count, sizeof *entries, newest_first);
  for (size_t i = 0; i < count; i++) {
    const entry *file = &entries[i];
    total += file->size;
    bool abandoned =
        file->temporary && keep != SIZE_MAX && time(NULL) - file->used.tv_sec > ABANDONED_SECONDS;
    if (total > keep || !keep || abandoned) {
      if (unlinkat(descriptor, file->name, 0) != 0 && errno != ENOENT)
        error = cudaErrorOperatingSystem;
    } else {
      kept->entries += !file->temporary;
      kept->bytes += file->size;
    }
  }
  free(entries);
  closedir(directory);
  return error;
}

static bool write_all(int file, const void *data, size_t size) {
  return write(file, data, size) == (ssize_t)size;
}

void cs_cache_store(const char *key, const void *data, size_t size) {
  if (!key)
    return;
  trailer end = {strlen(key), size, cs_module_checksum(data, size)};
  if (size + end.key_size + sizeof end > limit)
    return;
  char path[PATH_MAX], temporary[PATH_MAX];
  path_of(key, SUFFIX, path);
  path_of(key, TEMPORARY_SUFFIX "XXXXXX", temporary);
  cs_make_folders(folder);
  int file = mkostemp(temporary, O_CLOEXEC);
  if (file < 0) {
    cs_log(CS_LOG_ERRORS, "cannot write to the kernel cache in %s: %m", folder);
    return;
  }
  bool written = write_all(file, data, size) && write_all(file, key, end.key_size) &&
                 write_all(file, &end, sizeof end);
  if (close(file) != 0 || !written || rename(temporary, path) != 0)
    unlink(temporary);
  (void)sweep(limit, &(cudashimCacheInfo){0});
}

cudaError_t cs_cache_describe(cudashimCacheInfo *info) {
  bool exists = configure();
  *info = (cudashimCacheInfo){.directory = exists ? folder : NULL, .limit = limit};
  return exists ? sweep(SIZE_MAX, info) : cudaSuccess;
}

cudaError_t cs_cache_clear(void) {
  return configure() ? sweep(0, &(cudashimCacheInfo){0}) : cudaSuccess;
}
