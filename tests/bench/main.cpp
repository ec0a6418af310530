/* larder_bench MEASUREMENT CORPUS: one measurement, in a process of its own. */
#include "measures.h"

#include <iostream>
#include <map>

int main(int argc, char **argv)
try {
    const std::map<std::string, void (*)(const Corpus &)> measurements = {
        {"lookups", measure_lookups},
        {"live-lookups", measure_live_lookups},
        {"reordered-rules", measure_reordered_rules},
        {"large-index", measure_large_index},
        {"patched-lookups", measure_patched_lookups},
        {"threaded-lookups", measure_threaded_lookups},
        {"mounts", measure_mounts},
        {"patch-mount", measure_patch_mount},
        {"memory", measure_memory},
        {"reads", measure_reads},
        {"own-reads", measure_own_reads},
        {"cold-reads", measure_cold_reads},
        {"threaded-reads", measure_threaded_reads},
        {"seeks", measure_seeks},
    };
    if (argc != 3 || measurements.count(argv[1]) == 0) {
        std::cerr << "usage: larder_bench MEASUREMENT CORPUS\n";
        for (const auto &measurement : measurements) {
            std::cerr << "  " << measurement.first << '\n';
        }
        return 2;
    }
    measurements.at(argv[1])(Corpus{argv[2]});
    return 0;
} catch (const std::exception &error) {
    std::cerr << "larder_bench: " << error.what() << '\n';
    return 1;
}
