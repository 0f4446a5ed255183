// A program that loads the library, as Python does, may have set any locale, and printf's decimal point and strerror's
// language follow it. So a thread works in the C locale, which leaves the program's other threads alone.
#ifndef HECTOR_PLATFORM_THREAD_LOCALE_H
#define HECTOR_PLATFORM_THREAD_LOCALE_H

#ifdef _WIN32
// There printf is musl's, and strerror knows only English.
typedef void *ProgramLocale;
#define locale_enter_c() NULL
#define locale_leave_c(before) ((void)(before))
#else
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

typedef locale_t ProgramLocale;

// Puts this thread in the C locale. Returns what locale_leave_c needs to undo that.
static inline ProgramLocale locale_enter_c(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

static inline void locale_leave_c(ProgramLocale before) {
    if (before) freelocale(uselocale(before));
}
#endif

#endif
