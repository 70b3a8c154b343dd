input()
numbers = [int(word) for word in input().split()]
print(numbers.index(max(numbers)) + 1)
