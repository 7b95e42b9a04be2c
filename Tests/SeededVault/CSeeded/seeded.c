// Makes a program repeatable and cheap, for the model test of git. It is linked into `SeededVault` alone, so no setting
// can make the keys of the real `vault` predictable.
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static struct {
    uint64_t seed, process, call;
} position;

static void fill(void *const buffer, const size_t size) {
    unsigned char key[randombytes_SEEDBYTES];
    position.call++;
    crypto_generichash(key, sizeof key, (const unsigned char *)&position, sizeof position, NULL, 0);
    randombytes_buf_deterministic(buffer, size, key);
}

static uint32_t number(void) {
    uint32_t value;
    fill(&value, sizeof value);
    return value;
}

static const char *name(void) { return "seeded"; }

// Each process adds a byte to the file MODEL_COUNTER, whose size then sets its clock and its random numbers apart.
__attribute__((constructor)) static void take_turn(void) {
    static randombytes_implementation seeded = {.implementation_name = name, .random = number, .buf = fill};
    const char *seed = getenv("MODEL_SEED"), *counter = getenv("MODEL_COUNTER");
    int file = seed && counter ? open(counter, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    if (file < 0 || write(file, ".", 1) != 1) abort();
    position.seed = strtoull(seed, NULL, 10);
    position.process = (uint64_t)lseek(file, 0, SEEK_CUR);
    close(file);
    randombytes_set_implementation(&seeded);
}

// Several commands share a second, as they do in a script.
int clock_gettime(clockid_t clock, struct timespec *now) {
    (void)clock;
    *now = (struct timespec){.tv_sec = 1700000000 + (time_t)position.process / 4};
    return 0;
}

// Argon2id and waiting for the disk would take most of a run, and have no bearing on merging.
int crypto_pwhash(unsigned char *const key, unsigned long long size, const char *const passphrase,
                  unsigned long long length, const unsigned char *const salt, unsigned long long passes, size_t memory,
                  int algorithm) {
    (void)passes, (void)memory, (void)algorithm;
    return crypto_generichash(key, size, (const unsigned char *)passphrase, length, salt, crypto_pwhash_SALTBYTES);
}

int fsync(int file) {
    (void)file;
    return 0;
}
