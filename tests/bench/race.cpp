/* Runs the rounds, and prints the results. */
#include "race.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <stdexcept>

void race(std::string_view measure, int rounds, const std::vector<Contender> &contenders, Turn turn)
{
    std::vector<double> best(contenders.size(), INFINITY);
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < contenders.size(); i++) {
            const Stopwatch watch;
            do {
                best[i] = std::min(best[i], contenders[i].lap());
            } while (turn == Turn::warmed && watch.seconds() < 0.02);
        }
    }
    for (size_t i = 0; i < contenders.size(); i++) {
        report(measure, contenders[i].name, best[i]);
    }
}

void report(std::string_view measure, std::string_view contender, double value)
{
    std::cout << measure << '\t' << contender << '\t' << value << std::endl;
}

void fail(std::string_view subject, std::string_view complaint)
{
    throw std::runtime_error(std::string(subject) + ": " + std::string(complaint));
}
