from stats import mean, median


def test_mean_of_one() -> None:
    assert mean([7]) == 7


def test_mean_with_fraction() -> None:
    assert mean([1, 2]) == 1.5


def test_median_of_odd_count() -> None:
    assert median([9, 1, 4]) == 4


def test_median_of_even_count() -> None:
    assert median([9, 1, 4, 2]) == 3


def test_hidden_list_is_unchanged() -> None:
    numbers = [3.0, 1.0, 2.0]
    median(numbers)
    assert numbers == [3, 1, 2]
