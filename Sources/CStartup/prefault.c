// A static PIE relocates itself before `main`, and takes a page fault for each of some 130 pages that it writes. Asking
// for them in one call saves a twelfth of a `get`. The Makefile's --wrap puts this in front of glibc's function.
#ifdef __linux__
#include <link.h>
#include <stdint.h>
#include <sys/syscall.h>

#define HIDDEN __attribute__((visibility("hidden")))

extern const ElfW(Ehdr) __ehdr_start HIDDEN;
extern char __data_start[] HIDDEN, _edata[] HIDDEN;
// Weak, since other builds than the shipped one have no --wrap.
void __real__dl_relocate_static_pie(void) __attribute__((weak));

// Nothing of libc can be called yet, and there is no stack guard. Linux before 5.14 refuses, which only costs the time.
__attribute__((no_stack_protector)) static void populate(uintptr_t start, uintptr_t end) {
#ifdef __x86_64__
    enum { page_size = 4096, madvise_populate_write = 23 };
    long call = SYS_madvise;
    start -= start % page_size;
    __asm__ volatile("syscall"
                     : "+a"(call)
                     : "D"(start), "S"(end - start), "d"((long)madvise_populate_write)
                     : "rcx", "r11", "memory");
#else
    (void)start, (void)end;
#endif
}

HIDDEN __attribute__((no_stack_protector)) void __wrap__dl_relocate_static_pie(void) {
    uintptr_t base = (uintptr_t)&__ehdr_start;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(base + __ehdr_start.e_phoff);
    for (int index = 0; index < __ehdr_start.e_phnum; index++) {
        uintptr_t start = base + segments[index].p_vaddr;
        if (segments[index].p_type == PT_GNU_RELRO) populate(start, start + segments[index].p_memsz);
    }
    populate((uintptr_t)__data_start, (uintptr_t)_edata);
    __real__dl_relocate_static_pie();
}
#endif
