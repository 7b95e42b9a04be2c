// A static PIE relocates itself before `main`, and takes a page fault for each of some 130 pages that it writes. Asking
// for them all at once saves a twelfth of a `get`. The Makefile's --wrap puts this in front of glibc's function.
// Nothing is relocated yet, so this code can call nothing of libc, and has no stack guard.
#ifdef __linux__
#include <link.h>
#include <stdint.h>
#include <sys/syscall.h>

#define HIDDEN __attribute__((visibility("hidden")))
#define EARLY __attribute__((no_stack_protector))

#ifdef __x86_64__
// Hidden and not weak, so that their addresses need no relocation.
extern const ElfW(Ehdr) __ehdr_start HIDDEN;
extern char __data_start[] HIDDEN, _edata[] HIDDEN;

// Linux before 5.14 refuses, which only costs the time.
EARLY static void populate(uintptr_t start, uintptr_t end) {
    enum { page_size = 4096, madvise_populate_write = 23 };
    long call = SYS_madvise;
    start -= start % page_size;
    __asm__ volatile("syscall"
                     : "+a"(call)
                     : "D"(start), "S"(end - start), "d"((long)madvise_populate_write)
                     : "rcx", "r11", "memory");
}

EARLY static void populate_relocated_pages(void) {
    // The data ends with the buffer of Swift's crash reporter, which is never touched.
    enum { unused_tail = 64 << 10 };
    uintptr_t base = (uintptr_t)&__ehdr_start;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(base + __ehdr_start.e_phoff);
    for (int index = 0; index < __ehdr_start.e_phnum; index++) {
        uintptr_t start = base + segments[index].p_vaddr;
        if (segments[index].p_type == PT_GNU_RELRO) populate(start, start + segments[index].p_memsz);
    }
    populate((uintptr_t)__data_start, (uintptr_t)_edata - unused_tail);
    // The linker's script puts the variables that every command sets right after the data.
    enum { everyday_variables = 52 << 10 };
    populate((uintptr_t)_edata, (uintptr_t)_edata + everyday_variables);
}
#endif

// Weak, since other builds than the shipped one have no --wrap.
void __real__dl_relocate_static_pie(void) __attribute__((weak));

HIDDEN EARLY void __wrap__dl_relocate_static_pie(void) {
#ifdef __x86_64__
    populate_relocated_pages();
#endif
    __real__dl_relocate_static_pie();
}
#endif
