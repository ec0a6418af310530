/* Timing: contenders take turns, so that a busy moment falls on all of them alike. */
#ifndef LARDER_BENCH_RACE_H
#define LARDER_BENCH_RACE_H

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

struct Contender {
    std::string name;
    std::function<double()> lap; /* does the work once, and gives the seconds that count */
};

enum class Turn {
    warmed, /* laps for 20 ms, so that a quick one is not judged on the caches that another left */
    single  /* one lap, for work that a game does once */
};

/* Reports each contender's best lap. In a round, each has one turn. */
void race(std::string_view measure, int rounds, const std::vector<Contender> &contenders,
          Turn turn = Turn::warmed);

/* Prints the line that run.py reads. Times are in seconds and sizes in bytes. */
void report(std::string_view measure, std::string_view contender, double value);

[[noreturn]] void fail(std::string_view subject, std::string_view complaint);

inline void require(bool condition, std::string_view subject, std::string_view complaint)
{
    if (!condition) {
        fail(subject, complaint);
    }
}

class Stopwatch
{
public:
    double seconds() const
    {
        return std::chrono::duration<double>(Clock::now() - start).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start = Clock::now();
};

#endif
