// The counts of operations that tell, however long the job has run, whether a wait has a partner.
#include "core.h"

static struct channel* add_channel(const struct channel* wanted, uint64_t key, uint32_t* is_dropped) {
    lock();
    uint32_t place = table_find(key);
    // A program may use a new tag in each step, so the last part of the area is kept for the rest.
    bool is_urgent = is_dropped != &header->has_dropped_tags;
    struct channel* row = place != 0 ? (struct channel*)((char*)header + place) : NULL;
    if (!row && !*is_dropped && (row = area_take(AREA_CHANNELS, sizeof *row, is_urgent))) {
        *row = *wanted;
        table_add(key, (char*)row - (char*)header);
    }
    if (!row) STORE(*is_dropped, 1);
    unlock();
    return row;
}

void record_on_channel(enum channel_kind kind, uint64_t communicator, uint32_t rank, uint32_t detail) {
    if (!file_open()) return;
    uint64_t key = hash_word(hash_word(KEY_CHANNEL, kind), communicator);
    key = hash_word(key, (uint64_t)rank << 32 | detail);
    uint32_t place = table_find(key);
    struct channel* row = place != 0 ? (struct channel*)((char*)header + place) : NULL;
    if (!row) {
        bool has_tag = (kind == CHANNEL_SENDS || kind == CHANNEL_RECEIVES) && detail != ALL_TAGS;
        uint32_t* is_dropped = has_tag ? &header->has_dropped_tags : &header->has_dropped_channels;
        struct channel wanted = {.communicator = communicator, .kind = kind, .rank = rank, .detail = detail};
        if (!LOAD(*is_dropped)) row = add_channel(&wanted, key, is_dropped);
    }
    if (row) ADD(row->count, 1);
}

void record_message(enum channel_kind kind, uint64_t communicator, uint32_t peer, uint32_t tag) {
    record_on_channel(kind, communicator, peer, ALL_TAGS);
    record_on_channel(kind, communicator, peer, tag);
}
