/* Functions without a symbol cannot be named in the list of hot ones. They are few and small, so all go together. */
SECTIONS { .text.unnamed : { *(.text..L*) } } INSERT BEFORE .text;
