#include "stats.h"

#include <stdexcept>

double mean(const std::vector<double> &) {
    throw std::logic_error("mean is not written yet");
}

double median(std::vector<double>) {
    throw std::logic_error("median is not written yet");
}
