/* Code that the list of hot functions misses: it has no symbol of its own, or is chosen by a processor that tracing
   does not show. It is small, so all of it goes together. */
SECTIONS {
    .text.untraced : {
        *(.text..L*) *crt1.o(.text) *sandy2x.o(.text .text.*)
        *memmove-avx512-unaligned-erms.o(.text.*) *-evex.o(.text.*) *-avx2.o(.text.*)
    }
} INSERT BEFORE .text;

/* Each page of these would be touched twice, to read and then to write. Side by side, prefault.c maps them at once. */
SECTIONS {
    .bss.everyday : {
        */VaultCLI.build/*(.bss .bss.*) */VaultCore.build/*(.bss .bss.*) */VaultCrypto.build/*(.bss .bss.*)
        */VaultEngine.build/*(.bss .bss.*) */VaultSystem.build/*(.bss .bss.*)
    }
} INSERT BEFORE .bss;
