// With version 3 of Catch2, include <catch2/catch_test_macros.hpp> instead.
#include <catch2/catch.hpp>

#include "stats.h"

TEST_CASE("mean of one") {
    REQUIRE(mean({7}) == 7);
}

TEST_CASE("mean with fraction") {
    REQUIRE(mean({1, 2}) == 1.5);
}

TEST_CASE("median of odd count") {
    REQUIRE(median({9, 1, 4}) == 4);
}

TEST_CASE("median of even count") {
    REQUIRE(median({9, 1, 4, 2}) == 3);
}

TEST_CASE("hidden negative numbers") {
    REQUIRE(median({-1, -3, -2}) == -2);
}
