def mean(numbers: list[float]) -> float:
    return sum(numbers) / len(numbers)


def median(numbers: list[float]) -> float:
    ordered = sorted(numbers)
    return mean([ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]])
