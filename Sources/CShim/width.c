#define _GNU_SOURCE
#include "shim_process.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

static locale_t unicode;

static void load_locale(void) { unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0); }

int shim_columns(unsigned scalar) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_locale);
    locale_t earlier = uselocale(unicode);
    int columns = wcwidth((wchar_t)scalar);
    uselocale(earlier);
    return columns < 0 ? 1 : columns;
}
