#include "stats.h"

#include <algorithm>
#include <numeric>

double mean(const std::vector<double> &numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0) / numbers.size();
}

double median(std::vector<double> numbers) {
    std::sort(numbers.begin(), numbers.end());
    return mean({numbers[(numbers.size() - 1) / 2], numbers[numbers.size() / 2]});
}
