// A quick hash, for keys, ids and checksums.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash * 0xff51afd7ed558ccd + word) * 0x9e3779b97f4a7c15;
    return hash ^ (hash >> 32);
}

static inline uint64_t hash_bytes(uint64_t hash, const void* bytes, size_t count) {
    const unsigned char *next = bytes, *end = next + count;
    uint64_t words[4];
    if (count >= sizeof words) {
        // The processor works on four independent hashes at once.
        uint64_t a = 0, b = 1, c = 2, d = 3;
        for (; end - next >= (ptrdiff_t)sizeof words; next += sizeof words) {
            memcpy(words, next, sizeof words);
            a = hash_word(a, words[0]), b = hash_word(b, words[1]);
            c = hash_word(c, words[2]), d = hash_word(d, words[3]);
        }
        hash = hash_word(hash_word(hash_word(hash_word(hash, a), b), c), d);
    }
    for (; end - next >= (ptrdiff_t)sizeof *words; next += sizeof *words) {
        memcpy(words, next, sizeof *words);
        hash = hash_word(hash, *words);
    }
    for (; next < end; next++) hash = hash_word(hash, *next);
    return hash_word(hash, count);
}
