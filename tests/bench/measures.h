/* The measurements. Each reports its figures, and throws if any answer was wrong. */
#ifndef LARDER_BENCH_MEASURES_H
#define LARDER_BENCH_MEASURES_H

#include "corpus.h"

void measure_lookups(const Corpus &corpus);
void measure_live_lookups(const Corpus &corpus);
void measure_reordered_rules(const Corpus &corpus);
void measure_large_index(const Corpus &corpus);
void measure_patched_lookups(const Corpus &corpus);
void measure_threaded_lookups(const Corpus &corpus);

void measure_mounts(const Corpus &corpus);
void measure_patch_mount(const Corpus &corpus);
void measure_memory(const Corpus &corpus);

void measure_reads(const Corpus &corpus);
void measure_own_reads(const Corpus &corpus);
void measure_cold_reads(const Corpus &corpus);
void measure_threaded_reads(const Corpus &corpus);
void measure_seeks(const Corpus &corpus);

#endif
