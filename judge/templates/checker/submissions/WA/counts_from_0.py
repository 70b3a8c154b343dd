count = int(input())
numbers = [int(word) for word in input().split()]
print(max(range(count), key=numbers.__getitem__))
