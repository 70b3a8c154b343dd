#pragma once

#include <vector>

double mean(const std::vector<double> &numbers);
double median(std::vector<double> numbers);
