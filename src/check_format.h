/* What the translator and the runtime tell `cudashim check`, through the simulator's log. */
#ifndef CUDASHIM_CHECK_FORMAT_H
#define CUDASHIM_CHECK_FORMAT_H

/* The variable that names the log. Each line that the runtime adds is an error, but for this one,
 * which goes on with a kernel's entry, a space and its name. */
#define CS_CHECK_LOG "CUDASHIM_CHECK_LOG"
#define CS_CHECK_RAN "cudashim ran "

/* In a build with CS_CHECKING, a line's number has CS_MARKED_LINE times these added to it. They say
 * how an access is ordered against other threads': see translator/analysis/handover.c. */
enum { CS_BEFORE_HANDING_OVER = 1, CS_AFTER_TAKING_OVER = 2, CS_MARKED_LINE = 100000000 };

#endif
