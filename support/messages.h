/* What a command-line program says on stderr. */
#ifndef CUDASHIM_SUPPORT_MESSAGES_H
#define CUDASHIM_SUPPORT_MESSAGES_H

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Each program defines the name that its messages start with. */
extern const char program_name[];

void report(const char *level, const char *pattern, ...) PRINTF_LIKE(2);
_Noreturn void fatal(const char *pattern, ...) PRINTF_LIKE(1);

#endif
