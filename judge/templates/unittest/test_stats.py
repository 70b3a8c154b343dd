import unittest

from stats import mean, median


class StatsTest(unittest.TestCase):
    def test_mean_of_one(self) -> None:
        self.assertEqual(mean([7]), 7)

    def test_mean_with_fraction(self) -> None:
        self.assertEqual(mean([1, 2]), 1.5)

    def test_median_of_odd_count(self) -> None:
        self.assertEqual(median([9, 1, 4]), 4)

    def test_median_of_even_count(self) -> None:
        self.assertEqual(median([9, 1, 4, 2]), 3)

    def test_hidden_list_is_unchanged(self) -> None:
        numbers = [3.0, 1.0, 2.0]
        median(numbers)
        self.assertEqual(numbers, [3, 1, 2])
